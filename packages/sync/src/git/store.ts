import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { renameOver, toZaxyError, type ZaxyError } from '@zaxy/eventloom';
import { MANIFEST_FILE, type Author } from '../chain/manifest.js';
import { refOf, STORE_REMOTE, type Remote } from './remote.js';
import { git, type GitOptions } from './run.js';

export interface Blob {
  oid: string;
  bytes: number;
}

/** The user's hooks and logs of refs are for their code. Upkeep in the background would outlive a sync. */
const OWN_CONFIG: Remote['config'] = [
  ['core.hooksPath', devNull],
  ['core.logAllRefUpdates', 'false'],
  ['gc.auto', '0'],
  ['maintenance.auto', 'false'],
  ['fetch.writeCommitGraph', 'false'],
  ['fetch.prune', 'false'],
  ['push.gpgSign', 'false'],
  ['push.pushOption', ''],
  ['push.followTags', 'false'],
  ['push.recurseSubmodules', 'no'],
];
const MAX_LISTING_BYTES = 1 << 20;
const REFS_PER_FETCH = 100;

/** Settings in the environment do not show in a list of processes, and may hold a token. */
function asVariables(config: Remote['config']): NodeJS.ProcessEnv {
  const taken = Number(process.env.GIT_CONFIG_COUNT) || 0;
  const pairs = config.flatMap(([key, value], at): [string, string][] => [
    [`GIT_CONFIG_KEY_${taken + at}`, key],
    [`GIT_CONFIG_VALUE_${taken + at}`, value],
  ]);
  return { ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(taken + config.length) };
}

/**
 * A bare repository of sync's own. The project's gains no object and no ref, and so needs no
 * pruning when text is erased. Only one process may use it at a time.
 */
export class Store {
  private readonly options: GitOptions;

  constructor(
    private readonly path: string,
    remote: Remote,
    private readonly channel: string,
    options: GitOptions,
  ) {
    this.options = { ...options, env: asVariables([...remote.config, ...OWN_CONFIG]) };
  }

  async open(objectFormat: string): Promise<this> {
    if (existsSync(this.path)) {
      // What a git that was killed has left.
      for (const name of readdirSync(this.path, { recursive: true, encoding: 'utf8' }))
        if (/\.(?:lock|keep|pid)$/.test(name)) rmSync(join(this.path, name), { force: true });
      return this;
    }
    const draft = `${this.path}.new`;
    rmSync(draft, { recursive: true, force: true });
    const format = `--object-format=${objectFormat}`;
    await git(['init', '--quiet', '--bare', '--template=', format, draft], this.options);
    renameOver(draft, this.path);
    return this;
  }

  /** The commits that it keeps, by the names that `keep` and `fetch` gave them. */
  async kept(): Promise<Map<string, string>> {
    const listed = await this.git(['for-each-ref', '--format=%(refname:lstrip=2) %(objectname)']);
    const lines = String(listed).split('\n').filter(Boolean);
    return new Map(lines.map((line) => line.trim().split(' ') as [string, string]));
  }

  /** Keeps each replica's commit under its id. One that cannot be fetched does not stop the others. */
  async fetch(ids: readonly string[], from = STORE_REMOTE): Promise<Map<string, ZaxyError>> {
    const fetchAll = (some: readonly string[]): Promise<Buffer> =>
      this.git([
        // Without a depth, git finds no history in common and sends every chunk again.
        ...['fetch', '--quiet', '--depth=1', '--no-tags', '--no-recurse-submodules'],
        ...['--no-write-fetch-head', '--', from],
        ...some.map((id) => `+${refOf(this.channel, id)}:refs/kept/${id}`),
      ]);
    const faults = new Map<string, ZaxyError>();
    for (let at = 0; at < ids.length; at += REFS_PER_FETCH) {
      const some = ids.slice(at, at + REFS_PER_FETCH);
      await fetchAll(some).catch(async (error: unknown) => {
        for (const id of some) {
          const again = some.length > 1 ? fetchAll([id]) : Promise.reject(toZaxyError(error));
          await again.catch((fault: unknown) => faults.set(id, toZaxyError(fault)));
        }
      });
    }
    return faults;
  }

  /** A commit's manifest and chunks, by their paths. A few small trees can name millions of others. */
  async files(commit: string): Promise<Map<string, Blob>> {
    const list = ['ls-tree', '-l', '-z', commit, '--', MANIFEST_FILE, 'records/'];
    const listed = String(
      await git([`--git-dir=${this.path}`, ...list], {
        ...this.options,
        mostBytes: MAX_LISTING_BYTES,
      }),
    );
    return new Map(
      [...listed.matchAll(/\d+ blob (\w+) +(\d+)\t([^\0]*)\0/g)].map(([, oid, bytes, path]) => [
        String(path),
        { oid: String(oid), bytes: Number(bytes) },
      ]),
    );
  }

  async read(blobs: readonly Blob[]): Promise<Buffer[]> {
    if (blobs.length === 0) return [];
    const input = blobs.map(({ oid }) => `${oid}\n`).join('');
    const output = await this.git(['cat-file', '--batch='], input);
    let end = 0;
    // Each stands between two line breaks.
    return blobs.map(({ bytes }) => output.subarray(end + 1, (end += bytes + 2) - 1));
  }

  /** Makes a commit with no parent, and keeps it under a name. */
  async commit(
    name: string,
    files: ReadonlyMap<string, Blob | Buffer>,
    author: Author,
  ): Promise<string> {
    const [who, email] = [author.name, author.email].map((text) => text.replace(/[<>]/g, ''));
    const now = Math.floor(Date.now() / 1000);
    const message = 'Zaxy replica\n';
    const parts = [
      `commit refs/kept/${name}\nmark :1\ncommitter ${who ?? ''} <${email ?? ''}> ${now} +0000\n`,
      `data ${message.length}\n${message}`,
      ...[...files].flatMap(([path, file]) =>
        Buffer.isBuffer(file)
          ? [`M 100644 inline ${path}\ndata ${file.length}\n`, file, '\n']
          : `M 100644 ${file.oid} ${path}\n`,
      ),
      '\nget-mark :1\ndone\n',
    ];
    const input = Buffer.concat(
      parts.map((part) => (Buffer.isBuffer(part) ? part : Buffer.from(part))),
    );
    return String(await this.git(['fast-import', '--quiet', '--force', '--done'], input)).trim();
  }

  /** Fails unless the replica's ref is still at `expected`. */
  async push(id: string, commit: string, expected: string | undefined): Promise<void> {
    await this.makeShallow();
    const ref = refOf(this.channel, id);
    const lease = `--force-with-lease=${ref}:${expected ?? ''}`;
    await this.git(['push', '--quiet', lease, '--', STORE_REMOTE, `${commit}:${ref}`]);
  }

  /** Keeps commits under names. Undefined lets one go. */
  async keep(commits: Readonly<Record<string, string | undefined>>): Promise<void> {
    const lines = Object.entries(commits).map(([name, commit]) =>
      commit ? `update refs/kept/${name} ${commit}\n` : `delete refs/kept/${name}\n`,
    );
    await this.git(['update-ref', '--stdin'], lines.join(''));
  }

  isSound(): Promise<boolean> {
    return this.git(['rev-list', '--all', '--verify-objects', '--quiet']).then(
      () => true,
      () => false,
    );
  }

  discard(): void {
    rmSync(this.path, { recursive: true, force: true });
  }

  /** Deletes every object that no kept commit has. */
  async prune(): Promise<void> {
    await this.git(['repack', '-a', '-d', '-q', '-n', '--no-write-bitmap-index', '--window=0']);
    await this.git(['prune', '--expire=now']);
  }

  /**
   * Only from a shallow repository does git leave out what the remote's old commit has, when that
   * is no parent of the new one. So an empty commit, which is never sent, is marked as cut off.
   */
  private async makeShallow(): Promise<void> {
    const list = join(this.path, 'shallow');
    const commit =
      (await this.kept()).get('empty') ??
      (await this.commit('empty', new Map(), { name: 'zaxy', email: '' }));
    if (!existsSync(list) || !readFileSync(list, 'utf8').includes(commit))
      appendFileSync(list, `${commit}\n`);
  }

  private git(args: string[], input?: Buffer | string): Promise<Buffer> {
    return git([`--git-dir=${this.path}`, ...args], this.options, input);
  }
}
