import type { EventDraft } from '@zaxy/eventloom';

/** A record of the plain chat format. */
export interface ChatTurn {
  role: string;
  content: string;
  conversation: string;
  turn_index: number;
  speaker?: string;
  timestamp?: string;
}

/** Only `text`, `now` and `asOf` reach the product. The rest are labels. */
export interface Question {
  id: string;
  type: string;
  text: string;
  now?: string;
  asOf?: string;
  /** `removed`: its evidence was taken out of the history. `abstention`: it never had any. */
  kind: 'answerable' | 'removed' | 'abstention';
  answer?: string;
  /** Each entry is one piece of evidence: the ids of the records of which any one gives it. */
  evidence: string[][];
  /** In place of `evidence`. Each entry is one piece: the phrases of which any one gives it. */
  phrases?: string[][];
  project?: string;
  /** Default: those of the evidence. */
  conversations?: string[];
  /** Records that do not hold at the time asked. */
  stale?: string[];
}

export type Content =
  | { turns: ChatTurn[] }
  | { files: string[] }
  | { archive: string }
  | { events: EventDraft[] }
  | { log: string };

/** What goes into one session, and what is then asked of it. */
export interface History {
  content: Content;
  questions: Question[];
}

export interface Returned {
  citation: string;
  content: string;
}

/** What a system gave for one question. */
export interface Reply {
  /** Best first. */
  hits: Returned[];
  prompt: string;
  /** The items that the prompt holds. */
  shown: Returned[];
  /** Whether it claimed to know. Undefined for a system that gives no verdict. */
  answers?: boolean;
  ms: number;
  cpuMs: number;
}

export type System = (question: Question) => Promise<Reply>;

export const PROMPT_TOKENS = 2000;
export const RANKED_HITS = 100;

/** The record id that the importer gives a chat turn. */
export function idOfTurn({ conversation, turn_index: index }: ChatTurn): string {
  return `chat:${conversation}#${index}`;
}
