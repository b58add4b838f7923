import type { EventDraft } from '@zaxy/eventloom';
import type { Passage } from '@zaxy/projection';
import { elementText, readPrompt } from '@zaxy/projection/internal';
import { REMEMBER_EVERYWHERE } from '@zaxy/text/internal';
import { cleanText } from '../text/clean.js';
import { splitText } from '../text/cut.js';
import { draftOf, nativeId, type Origin } from './origin.js';
import { readDeclaration, type PartDraft, type PersonalTurn } from './rule.js';

export type Role = 'user' | 'assistant' | 'system' | 'tool';

export interface Turn {
  id: string;
  role: Role;
  text: string;
  index?: number;
  speaker?: string;
  form?: Passage['form'];
  /** Where the human typed it, when that was not the ordinary prompt. */
  via?: 'permission' | 'queue' | 'command';
  /** It may not be the human's, and so declares no rule. */
  isDoubtful?: boolean;
  /** The record under which an older log may have a poorer copy. */
  replaces?: string;
  /** Seen by a hook, which is not told the turn's native id. */
  provisional?: true;
}

/** Fits a payload even when every character needs a six-byte escape. */
const MAX_TURN_LENGTH = 150_000;

function spokenDrafts(origin: Origin, turn: Turn): EventDraft[] {
  const { id, role, text, speaker, form, replaces, provisional } = turn;
  const pieces = splitText(text, MAX_TURN_LENGTH);
  return pieces.map((content, at) =>
    draftOf('transcript.turn', role, origin, {
      role,
      content,
      turn_index: turn.index,
      speaker,
      form,
      entered_via: turn.via,
      replaces_records: replaces && at === 0 ? [replaces] : undefined,
      part: pieces.length > 1 ? at + 1 : undefined,
      record_id: at === 0 ? id : `${id}#part${at + 1}`,
      provisional,
    }),
  );
}

function ruleDraft(origin: Origin, { id, text, index, via, provisional }: Turn): EventDraft {
  const fields = { rule: text, turn_index: index, entered_via: via, record_id: id, provisional };
  return draftOf('rule.declared', 'user', origin, fields);
}

/** A named speaker may be anyone, and an answer to a menu begins with the agent's question. */
function mayInstruct({ role, speaker, form, isDoubtful }: Turn): boolean {
  const isUnnamed = speaker === undefined || /^(?:user|human|me)$/i.test(speaker);
  return role === 'user' && isUnnamed && !form && !isDoubtful;
}

/** Marks a turn that declares a personal rule. Whoever stores it knows whether it is this user's. */
function withPersonalRule(origin: Origin, turn: Turn, drafts: EventDraft[]): EventDraft[] {
  const { source, conversation, observed_at, scripted_by } = origin;
  // A workflow's prompt may hold the text of a stranger's issue.
  const isTyped = mayInstruct(turn) && scripted_by !== 'claude-code-github-action';
  const declared = isTyped ? readDeclaration(turn.text, REMEMBER_EVERYWHERE) : undefined;
  const [first, ...others] = drafts;
  if (!first || !declared || declared.rule.length > MAX_TURN_LENGTH) return drafts;
  const { rule: text, rest } = declared;
  const draft = text
    ? ruleDraft({ source, conversation, observed_at }, { ...turn, text })
    : undefined;
  const marked: PersonalTurn = { ...first, personal: { draft, hasRest: rest !== '' } };
  return [marked, ...others];
}

/** No event when nothing is left to store, and several for a turn too long for one. */
export function turnDrafts(origin: Origin, turn: Turn): EventDraft[] {
  const clean = cleanText(turn.text);
  const text = clean === turn.text ? clean : clean.trim();
  if (!/\S/.test(text)) return [];
  const declared = mayInstruct(turn) ? readDeclaration(text) : undefined;
  if (!declared || declared.rule.length > MAX_TURN_LENGTH)
    return withPersonalRule(origin, { ...turn, text }, spokenDrafts(origin, { ...turn, text }));

  const { rule, rest } = declared;
  const whole = ruleDraft(origin, { ...turn, text: declared.whole });
  if (!rest) return [whole];
  const parts = rule
    ? [
        ruleDraft(origin, { ...turn, id: `${turn.id}#rule`, text: rule }),
        ...spokenDrafts(origin, { ...turn, id: `${turn.id}#rest`, text: rest }),
      ]
    : spokenDrafts(origin, { ...turn, id: `${turn.id}#rest`, text });
  return parts.map((part): PartDraft => ({ ...part, whole }));
}

/** The events of a message that a client sent in the human's name. */
export function promptDrafts(
  origin: Origin,
  sent: string,
  turn: Pick<Turn, 'id' | 'via' | 'provisional' | 'speaker'>,
): EventDraft[] {
  const { kind, text, isDoubtful } = readPrompt(sent);
  if (kind === 'plan') return turnDrafts(origin, { ...turn, role: 'assistant', form: kind, text });
  if (kind !== 'report') return turnDrafts(origin, { ...turn, role: 'user', text, isDoubtful });
  const task = elementText(sent, 'task-id');
  return reportDrafts(origin, { id: task ? reportId(origin, task, text) : turn.id, text });
}

/** A subagent's answer is delivered in several records, and it gives another when it is resumed. */
export function reportId(origin: Origin, agent: string, text: string): string {
  return nativeId(origin, `${agent}#${text.length}`);
}

export function reportDrafts(
  origin: Origin,
  turn: Pick<Turn, 'id' | 'text' | 'replaces'>,
): EventDraft[] {
  return turnDrafts(origin, { ...turn, role: 'assistant', speaker: 'subagent', form: 'report' });
}
