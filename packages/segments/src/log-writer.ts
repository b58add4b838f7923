import type { EventDraft, EventLog, LogEvent } from '@zaxy/eventloom';
import type { Cursor } from './manifest.js';
import { clearWitness, readWitness, writeWitness } from './witness.js';

/** Appends to a log and notes its new head in `directory`, so that a log cut short is noticed. */
export class LogWriter {
  constructor(
    private readonly log: EventLog,
    private readonly directory: string,
    private readonly onCutShort: (message: string) => void,
  ) {}

  /** Hooks and the library both write through this. */
  async append(drafts: readonly EventDraft[]): Promise<LogEvent[]> {
    await this.checkHead();
    const events = await this.log.append(drafts);
    this.noteHead(events.at(-1));
    return events;
  }

  /** Reports, once, a log that lacks the newest head noted. */
  async checkHead(): Promise<void> {
    const seen = readWitness(this.directory);
    if (!(await this.holds(seen))) this.reportCutShort(seen, await this.log.head());
  }

  noteHead(head: Cursor | undefined): void {
    if (head) writeWitness(this.directory, head);
  }

  async holds(cursor: Cursor | undefined): Promise<boolean> {
    return !cursor || (await this.log.get([cursor]))[0]?.hash === cursor.hash;
  }

  reportCutShort(seen: Cursor | undefined, head: LogEvent | undefined): void {
    this.onCutShort(
      `Event ${seen?.seq ?? 0} is missing or has changed, and the log now ends at event ${head?.seq ?? 0}: ` +
        'it was cut short or replaced. The search index and the graph are rebuilt from the log as it is now.',
    );
    if (head) this.noteHead(head);
    else clearWitness(this.directory);
  }
}
