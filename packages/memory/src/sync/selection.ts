import { shortCitation, type LogEvent } from '@zaxy/eventloom';
import { kindOf, type Ledger } from '@zaxy/projection';
import { isAgentsRule, privateEvents, RECORDS } from '@zaxy/projection/internal';
import { recordHash } from '@zaxy/sync';
import { REMEMBER_EVERYWHERE } from '@zaxy/text/internal';
import type { SessionContext } from '../context/context.js';
import { isIncidental } from '../erasure/originals.js';
import { eventsAt } from '../history/entry.js';
import { textsOf } from '../history/payload-text.js';
import { isKnowledge } from './travelling.js';

/** A shorter text of a private fact may well be in a conversation by chance. */
const TELLING_LENGTH = 16;

/** The prompt or the command by which something went to personal memory. */
function statesPersonal({ type, payload: { content, command } }: LogEvent): boolean {
  if (type === 'transcript.turn')
    return typeof content === 'string' && REMEMBER_EVERYWHERE.test(content);
  return typeof command === 'string' && command.includes('zaxy') && /\s--global\b/.test(command);
}

/** Which own events leave, and the records by which replicas know any event. */
export class Selection {
  /** By sequence number, in order. */
  readonly events = new Map<number, LogEvent>();
  readonly private: ReadonlySet<number>;
  /** An agent's rules that wait for the user. Until then they end nothing elsewhere. */
  readonly unaccepted = new Set<number>();
  readonly warnings: string[] = [];
  private readonly hashes = new Map<number, string>();

  private constructor(
    readonly ledger: Ledger,
    readonly all: boolean,
  ) {
    this.private = privateEvents(ledger.map);
  }

  static async of(
    context: SessionContext,
    ledger: Ledger,
    events: readonly LogEvent[],
    all: boolean,
  ): Promise<Selection> {
    const selection = new Selection(ledger, all);
    const facts = all ? [...selection.private].filter((seq) => ledger.entry(seq)?.fact) : [];
    const secrets = (await eventsAt(context, ledger, facts))
      .flatMap(({ payload }) => textsOf(payload))
      .flatMap(({ field, text }) =>
        text.length < TELLING_LENGTH || isIncidental([field]) ? [] : text,
      );
    const repeatsPrivate = ({ type, payload }: LogEvent): boolean =>
      secrets.length > 0 &&
      !isKnowledge(type) &&
      textsOf(payload).some(({ text }) => secrets.some((secret) => text.includes(secret)));
    for (const event of events)
      if (!repeatsPrivate(event) && !statesPersonal(event)) selection.consider(event);
    return selection;
  }

  /** The record that an own event is, or is about to be. */
  hashOf({ seq, hash }: LogEvent): string {
    const known = this.hashes.get(seq) ?? RECORDS.all(this.ledger.map, seq)[0]?.record;
    return this.hashes.set(seq, known ?? recordHash(hash)).get(seq) as string;
  }

  /** None for an event that the other end cannot have, and must not hear of. */
  recordsOf(seq: number): string[] {
    const { ledger, all } = this;
    const type = ledger.entry(seq)?.fact?.entity.type;
    const mayBeThere =
      all || (type !== undefined && type !== 'event' && kindOf(type) === 'knowledge');
    if (!mayBeThere || this.private.has(seq)) return [];
    const event = this.events.get(seq);
    const held = RECORDS.all(ledger.map, seq).map(({ record }) => record);
    return [...new Set([...(event ? [this.hashOf(event)] : []), ...held])];
  }

  private consider(event: LogEvent): void {
    const [{ seq }, { ledger, all }] = [event, this];
    if (ledger.untrusted(seq) || this.private.has(seq)) return;
    if (!all && isAgentsRule(event)) this.unaccepted.add(seq);
    if (!all && (this.unaccepted.has(seq) || ledger.isUndone(seq))) return;
    if (ledger.isIntact(event)) this.events.set(seq, event);
    else
      this.warnings.push(
        `${shortCitation(event)} does not match its hash and is not sent. Run \`zaxy verify\`.`,
      );
  }
}
