import type { EventDraft } from '@zaxy/eventloom';
import { cleanText } from '../text/clean.js';
import { splitText } from '../text/cut.js';
import { draftOf, type Origin } from './origin.js';

export type Role = 'user' | 'assistant' | 'system' | 'tool';

export interface Turn {
  id: string;
  role: Role;
  text: string;
  index?: number;
  speaker?: string;
  /** Seen by a hook, which is not told the turn's native id. */
  provisional?: true;
}

/** Fits a payload even when every character needs a six-byte escape. */
const MAX_TURN_LENGTH = 150_000;
const RULE_PREFIX = /^\s*remember[:：]\s*(?=\S)/i;

/** No event when nothing is left to store, and several for a turn too long for one. */
export function turnDrafts(origin: Origin, turn: Turn): EventDraft[] {
  const { id, role, index: turn_index, speaker, provisional } = turn;
  const clean = cleanText(turn.text);
  const text = clean === turn.text ? clean : clean.trim();
  if (!/\S/.test(text)) return [];
  if (role === 'user' && text.length <= MAX_TURN_LENGTH && RULE_PREFIX.test(text)) {
    const rule = text.replace(RULE_PREFIX, '').trim();
    const fields = { rule, turn_index, speaker, record_id: id, provisional };
    return [draftOf('rule.declared', role, origin, fields)];
  }
  const pieces = splitText(text, MAX_TURN_LENGTH);
  return pieces.map((content, at) =>
    draftOf('transcript.turn', role, origin, {
      role,
      content,
      turn_index,
      speaker,
      part: pieces.length > 1 ? at + 1 : undefined,
      record_id: at === 0 ? id : `${id}#part${at + 1}`,
      provisional,
    }),
  );
}
