import { randomUUID } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensureLogFolder, lockFile, makePrivateFolder, type FileLock } from '@zaxy/eventloom';
import { realPath, writeState, type Settings } from '@zaxy/workspace';
import { fingerprint, newKey, REPLICA_ID } from '../chain/key.js';
import { MAX_FORMER_KEYS } from '../chain/manifest.js';
import { withoutCredentials } from '../git/address.js';
import type { Remote } from '../git/remote.js';
import { choicesIn, firstChoices } from './choices.js';
import type { Choices, RemoteChoices } from './choices.js';
import { syncFolderOf } from './place.js';
import { choicesPath, readSlot, slotPath } from './slot.js';

const LOCK_TIMEOUT_MS = 600_000;

/** This session as one of several replicas. While it is open, no other process syncs it. */
export class Replica {
  /** The id that it had until this sync found another writer with it. */
  formerId: string | undefined;
  private saved: string;

  private constructor(
    private readonly place: string,
    private slot: string,
    readonly choices: Choices,
    private readonly lock: FileLock,
  ) {
    this.saved = JSON.stringify(choices);
  }

  static async open(settings: Settings, session: string): Promise<Replica> {
    const folder = syncFolderOf(settings, session);
    ensureLogFolder(settings.eventloomPath);
    makePrivateFolder(folder);
    const place = realPath(folder);
    const lock = await lockFile(join(folder, 'lock'), 'exclusive', LOCK_TIMEOUT_MS);
    try {
      const slot = readSlot(folder);
      const known = choicesIn(slot);
      const choices = known ?? firstChoices(newKey(), place);
      const replica = new Replica(place, slot ?? randomUUID(), choices, lock);
      if (choices.place !== place && readSlot(choices.place) === slot) replica.partFromOriginal();
      if (!known || choices.place !== place) replica.settleIn();
      return replica;
    } catch (error) {
      lock.release();
      throw error;
    }
  }

  get id(): string {
    return fingerprint(this.choices.key.x);
  }

  /** Holds its progress and its git objects. No download can know the id, and so none can fill it. */
  get folder(): string {
    return join(this.place, this.id);
  }

  choicesFor({ key, name: typed, shown }: Remote): RemoteChoices {
    const name = withoutCredentials(typed);
    return Object.assign((this.choices.remotes[key] ??= { name, shown }), { name, shown });
  }

  /** Forgets the places that a remote's name led to before. No sync would ever prune their objects. */
  leaveFormerPlaces({ key, name }: Remote): void {
    const entries = Object.entries(this.choices.remotes);
    const left = entries.filter(([other, chosen]) => other !== key && chosen.name === name);
    for (const [other] of left)
      for (const ending of ['git', 'json'])
        rmSync(join(this.folder, `${other}.${ending}`), { recursive: true, force: true });
    this.choices.remotes = Object.fromEntries(entries.filter((entry) => !left.includes(entry)));
  }

  save(): void {
    if (JSON.stringify(this.choices) !== this.saved) this.write();
  }

  /** Leaves the id to the other writer, whose records it then takes like any trusted replica's. */
  renew(): void {
    this.takeNewKey();
    this.settleIn();
  }

  close(): void {
    this.lock.release();
  }

  /** A copy may be a scratch one, so it does not sync unasked. */
  private partFromOriginal(): void {
    this.slot = randomUUID();
    this.takeNewKey();
    for (const remote of Object.values(this.choices.remotes)) remote.isAuto = false;
  }

  private takeNewKey(): void {
    const { choices, id } = this;
    this.formerId = id;
    choices.trusted[id] = choices.author ?? id;
    choices.formerKeys = [...choices.formerKeys, choices.key].slice(-MAX_FORMER_KEYS);
    choices.key = newKey();
  }

  private write(): void {
    writeState(choicesPath(this.slot), this.choices);
    this.saved = JSON.stringify(this.choices);
  }

  private settleIn(): void {
    this.choices.place = this.place;
    this.write();
    writeState(slotPath(this.place), { slot: this.slot });
    // Nothing would ever prune erased text from another id's objects.
    for (const name of readdirSync(this.place))
      if (REPLICA_ID.test(name) && name !== this.id)
        rmSync(join(this.place, name), { recursive: true, force: true });
  }
}
