import type { Columns } from './columns.js';
import { isTalk, KINDS } from './kinds.js';

/** An assistant's turn of no more terms than this, with work after it, only announces a step. */
export const NARRATION_TERMS = 20;
/** Hooks and transcripts date one turn a little differently. */
const LATE_MS = 5000;

/**
 * A conversation's exchanges: a prompt, the work that follows, and the reply that closes it. They
 * are numbered from 1, and in each list 0 means none.
 */
export class Exchanges {
  /** The passage that opens it. */
  readonly requests: number[] = [0];
  /** Its last turn of the assistant's that is more than narration. */
  readonly replies: number[] = [0];
  /** The exchanges before and after it in its conversation. */
  readonly previous: number[] = [0];
  readonly next: number[] = [0];
  /** The length of its talk, in terms. */
  readonly lengths: number[] = [0];
  totalLength = 0;
  /** What its reply is again, should work follow a short turn. -1 while only the user has spoken. */
  private readonly remarks: number[] = [0];
  /** When each began. */
  private readonly starts: number[] = [0];
  /** By conversation. */
  private readonly newest: number[] = [0];

  /** Adds a passage to its conversation's newest exchange or opens the next, and returns which. */
  place(conversation: number, seq: number, columns: Columns): number {
    const { remarks, replies, starts, previous } = this;
    const kind = columns.kind[seq] ?? 0;
    const length = columns.length[seq] ?? 0;
    const time = columns.time[seq] ?? 0;
    const isPrompt = kind === KINDS.prompt;
    let number = this.newest[conversation] ?? 0;
    // What a second import adds joins the exchange in which it was said.
    const isLate = time < (starts[number] ?? 0) - LATE_MS;
    while (isLate && previous[number] && time < (starts[number] ?? 0))
      number = previous[number] ?? 0;
    if (number === 0 || (isPrompt && !isLate && remarks[number] !== -1))
      number = this.newest[conversation] = this.open(number, seq, time);
    if (isTalk(kind)) {
      this.lengths[number] = (this.lengths[number] ?? 0) + length;
      this.totalLength += length;
    }
    if (isPrompt || isLate || kind === KINDS.none) return number;
    const isTurn = kind === KINDS.assistantTurn;
    const remark = isTurn && length > NARRATION_TERMS ? seq : Math.max(0, remarks[number] ?? 0);
    remarks[number] = remark;
    replies[number] = isTurn ? seq : remark;
    return number;
  }

  private open(before: number, request: number, time: number): number {
    const number = this.requests.push(request) - 1;
    this.replies.push(0);
    this.previous.push(before);
    this.next.push(0);
    this.lengths.push(0);
    this.remarks.push(-1);
    this.starts.push(time);
    if (before) this.next[before] = number;
    return number;
  }
}
