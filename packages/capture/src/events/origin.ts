import { maskSecrets, sha256, type EventDraft } from '@zaxy/eventloom';

/** The fields that say where a captured event came from. */
export interface Origin {
  source: string;
  conversation?: string;
  observed_at?: string;
  git_branch?: string;
  git_commit?: string;
}

const MAX_NAME_LENGTH = 400;
/** Shorter ids, such as the `call_1` of some local models, repeat between conversations. */
const MIN_UNIQUE_ID_LENGTH = 16;

/** A name as part of a record id. The log must store it unchanged, or it would never match. */
export function idPart(name: string): string {
  const plain = name.length <= MAX_NAME_LENGTH && name.isWellFormed();
  return plain && maskSecrets(name) === name ? name : sha256(name).slice(0, 32);
}

/** The record id for a client's own id. Forks repeat ids, so it leaves the conversation out. */
export function nativeId({ source, conversation = '' }: Origin, id: string): string {
  const scope = id.length < MIN_UNIQUE_ID_LENGTH ? `${idPart(conversation)}#` : '';
  return `${source}:${scope}${idPart(id)}`;
}

export function draftOf(
  type: string,
  actor: string,
  origin: Origin,
  fields: Record<string, unknown>,
): EventDraft {
  const payload: Record<string, unknown> = {};
  for (const name in origin) {
    const value = origin[name as keyof Origin];
    if (value !== undefined) payload[name] = value.slice(0, 4 * MAX_NAME_LENGTH);
  }
  for (const name in fields) if (fields[name] !== undefined) payload[name] = fields[name];
  return { type, actor, payload };
}
