import type { LogEvent } from '@zaxy/eventloom';
import { textField, type Extraction } from '@zaxy/projection';
import { onlyLooks } from '@zaxy/projection/internal';

/** What a passage is in a conversation. The first five are talk: written for a person to read. */
export const KINDS = {
  /** A fact, a document or a system's text. */
  none: 0,
  prompt: 1,
  menuAnswer: 2,
  assistantTurn: 3,
  plan: 4,
  /** A command that carries the message of a commit, a pull request or an issue. */
  message: 5,
  report: 6,
  command: 7,
  failure: 8,
  /** A read, a search or a listing. */
  lookup: 9,
  proseEdit: 10,
  codeEdit: 11,
  toolCall: 12,
  /** Imported from git. It belongs to no conversation. */
  commit: 13,
} as const;

export type Kind = keyof typeof KINDS;

const FORMS = { answer: 'menuAnswer', plan: 'plan', report: 'report' } as const;
const WRITES_MESSAGE =
  /\bgit (?:-\S+ \S+ )*commit\b.{0,80}? (?:-[a-z]*[mF]|--message)|\b(?:gh|glab) (?:pr|mr|issue) (?:create|edit|comment)\b/;
const PROSE_FILE = /\.(?:mdx?|markdown|rst|adoc|txt)$/i;
const LOOKUP_TOOL = /^(?:read|grep|glob|ls|list|search|view|find)/i;

export const isTalk = (code: number): boolean => code > KINDS.none && code <= KINDS.message;

export const isEdit = (code: number): boolean =>
  code === KINDS.codeEdit || code === KINDS.proseEdit;

function kindOfRun(command: string, hasFailed: boolean): Kind {
  if (WRITES_MESSAGE.test(command)) return 'message';
  if (hasFailed) return 'failure';
  return onlyLooks(command) ? 'lookup' : 'command';
}

export function kindOf({ payload }: LogEvent, { passage, assertion }: Extraction): Kind {
  if (passage?.form) return FORMS[passage.form];
  if (passage?.role === 'user') return 'prompt';
  if (passage?.role === 'assistant') return 'assistantTurn';
  if (passage?.role !== 'tool') return 'none';
  const type = assertion?.entity.type;
  if (type === 'commit') return 'commit';
  if (type === 'command_run')
    return kindOfRun(
      textField(payload, 'command') ?? '',
      assertion?.properties.outcome === 'failed',
    );
  if (type === 'file_edit')
    return PROSE_FILE.test(textField(payload, 'path') ?? '') ? 'proseEdit' : 'codeEdit';
  return LOOKUP_TOOL.test(textField(payload, 'tool_name') ?? '') ? 'lookup' : 'toolCall';
}
