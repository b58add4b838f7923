import { sealHolds, tryParseCitation, type EventLog, type LogEvent } from '@zaxy/eventloom';
import { extract, textField } from '@zaxy/projection';

export interface Entry {
  event: LogEvent;
  text: string;
  time: number;
  role: string;
  /** A record outside any conversation is one of its own. */
  conversation: string;
}

/** A session's text, read straight from its log: what replies are checked against. */
export class Corpus {
  readonly entries: Entry[] = [];
  private readonly bySeq = new Map<number, Entry>();
  private readonly byRecordId = new Map<string, Entry>();
  private readonly sealed = new Map<Entry, boolean>();

  static async read(log: EventLog): Promise<Corpus> {
    const corpus = new Corpus();
    for await (const event of log.read()) corpus.add(event);
    return corpus;
  }

  /** By record id, or by citation in either form. */
  find(name: string): Entry | undefined {
    const recorded = this.byRecordId.get(name);
    const citation = recorded ? undefined : tryParseCitation(name);
    if (!citation) return recorded;
    const entry = this.bySeq.get(citation.seq);
    return entry?.event.hash.startsWith(citation.hashPrefix) ? entry : undefined;
  }

  isSealed(entry: Entry): boolean {
    if (!this.sealed.has(entry)) this.sealed.set(entry, sealHolds(entry.event));
    return this.sealed.get(entry) === true;
  }

  private add(event: LogEvent): void {
    const { passage, from: time } = extract(event);
    if (!passage) return;
    const { text, role, speaker, conversation = `e${event.seq}` } = passage;
    const entry = { event, text, time, role: speaker ?? role, conversation };
    const id = textField(event.payload, 'record_id');
    this.entries.push(entry);
    this.bySeq.set(event.seq, entry);
    if (id) this.byRecordId.set(id, entry);
  }
}
