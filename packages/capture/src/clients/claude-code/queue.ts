import { maskSecrets, type EventDraft } from '@zaxy/eventloom';
import { readPrompt } from '@zaxy/projection/internal';
import type { Origin } from '../../events/origin.js';
import { remember } from '../../events/remember.js';
import { turnDrafts } from '../../events/turn.js';
import { cleanText } from '../../text/clean.js';

// What is typed while the agent works is queued. Some versions write it again as a message when
// it is delivered, and some do not, so it is held until that is known.

type Stage =
  | 'queued'
  /** Delivered in the middle of a turn. A message that repeats it follows the next result. */
  | 'removed'
  /** Delivered after the turn, as a message, unless a compaction takes its place. */
  | 'dequeued'
  /** The words of `/plan`, which the client may leave for the user to finish and send. */
  | 'drafted'
  /** No message repeats it. */
  | 'due';

interface Held {
  id: string;
  origin: Origin;
  /** Empty for what the client queued. */
  text: string;
  stage: Stage;
}

export interface QueueState {
  held: Held[];
  /** Words that are recorded, in case a message repeats them after all. */
  early: string[];
}

const MAX_HELD = 64;

function typedIn(sent: string): string {
  const { kind, text } = readPrompt(sent);
  const isTyped = kind === 'typed' && !text.startsWith('{"task_id"');
  return isTyped ? maskSecrets(cleanText(text)).trim() : '';
}

export class Queue {
  constructor(private readonly state: QueueState) {}

  hold(id: string, sent: string, origin: Origin, stage: Stage): void {
    remember(this.state.held, { id, origin, text: typedIn(sent), stage }, MAX_HELD);
  }

  /** `sent` is empty when the record does not say which prompt it means. */
  operate(operation: unknown, sent: string): void {
    const { held } = this.state;
    const typed = typedIn(sent);
    const meant = held.filter(({ stage, text }) => stage === 'queued' && (!sent || text === typed));
    if (operation === 'popAll') this.state.held = held.filter((each) => !meant.includes(each));
    if (operation === 'remove') for (const each of meant) each.stage = 'removed';
    if (operation === 'dequeue' && meant[0]) meant[0].stage = 'dequeued';
  }

  /** Notes a message of the user's, and says whether its words are yet to be recorded. */
  admits(sent: string, isMidTurn: boolean): boolean {
    const { held, early } = this.state;
    if (held.length + early.length === 0) return true;
    const typed = typedIn(sent);
    // Prompts that are delivered together are joined.
    const isRepeated = ({ text }: Held): boolean => `\n${typed}\n`.includes(`\n${text}\n`);
    this.state.held = held.filter(
      (each) => !isRepeated(each) && each.stage !== 'drafted' && each.stage !== 'dequeued',
    );
    if (!isMidTurn) this.state.early = [];
    return !this.state.early.includes(typed);
  }

  /** The moment has passed at which a message would have repeated the prompts at this stage. */
  expire(stage: Stage): void {
    for (const each of this.state.held) if (each.stage === stage) each.stage = 'due';
  }

  flush(): EventDraft[] {
    const due = this.state.held.filter(({ stage }) => stage === 'due' || stage === 'drafted');
    this.state.held = this.state.held.filter((each) => !due.includes(each));
    return due.flatMap(({ id, origin, text, stage }) => {
      if (text) remember(this.state.early, text);
      const via = stage === 'drafted' ? 'command' : 'queue';
      return turnDrafts(origin, { id, role: 'user', text, via });
    });
  }
}
