import type { LogEvent, PreparedDraft } from '@zaxy/eventloom';

type Store = (drafts: readonly PreparedDraft[]) => Promise<LogEvent[]>;

interface Waiter {
  drafts: readonly PreparedDraft[];
  resolve: (events: LogEvent[]) => void;
  reject: (error: unknown) => void;
}

/**
 * Appends that arrive while their session is being written go together into its next commit.
 * So a busy session takes one connection, and leaves the rest of the pool to the others.
 */
export class AppendQueue {
  private readonly waiting = new Map<string, Waiter[]>();

  add(session: string, drafts: readonly PreparedDraft[], store: Store): Promise<LogEvent[]> {
    return new Promise((resolve, reject) => {
      const waiter = { drafts, resolve, reject };
      const queue = this.waiting.get(session);
      if (queue) queue.push(waiter);
      else void this.drain(session, [waiter], store);
    });
  }

  private async drain(session: string, queue: Waiter[], store: Store): Promise<void> {
    this.waiting.set(session, queue);
    while (queue.length > 0) {
      const group = queue.splice(0);
      try {
        const events = await store(group.flatMap(({ drafts }) => drafts));
        for (const { drafts, resolve } of group) resolve(events.splice(0, drafts.length));
      } catch (error) {
        for (const { reject } of group) reject(error);
      }
    }
    this.waiting.delete(session);
  }
}
