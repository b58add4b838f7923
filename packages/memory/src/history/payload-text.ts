import { isObject, SYNC_FIELD, tryParseCitation, tryParseTime } from '@zaxy/eventloom';
import type { Json, JsonObject, PayloadPath } from '@zaxy/eventloom';
import { containing } from './text-match.js';

export const fieldSet = (names: string): ReadonlySet<string> => new Set(names.split(/\s+/));

/** The names of Zaxy's own fields, which would otherwise match every event of a type. */
const OWN_KEYS = fieldSet(`activity alternatives_considered argument_keys arguments_redacted bytes
  call_id citation command confidence content conversation decision description duration_ms
  end_line entity_name entity_type evidence exit_code expires_at feedback file file_hashes files fix
  git_branch git_commit goalTitle importance inference_method invalid_at issue key line_count name
  next_steps observed_at operation outcome part path provisional query rationale reason record_id
  ref_type relation_type result_summary risks role root root_cause rule score session_id sha256
  source speaker start_line status stderr_excerpt stdout_excerpt summary supersedes target
  target_hash target_seq task task_id taskId text title tool_name trigger turn_index userId
  valid_from valid_to value workspace record_keys seqs body metadata form entered_via
  replaces_records citations former_citations gaps imported_from version quotes lesson_id scripted_by
  author message added modified deleted renamed from to file_count reverts written_by subject relation object user`);

/** Fields in which Zaxy writes numbers, hashes, ids and times, where a short text occurs by chance. */
const MARK_FIELDS = fieldSet(`activity bytes call_id citation conversation duration_ms end_line
  entity_name exit_code expires_at feedback git_commit invalid_at line_count observed_at part
  record_id record_keys replaces_records form entered_via role seqs sha256 start_line supersedes target_hash target_seq turn_index
  valid_from valid_to citations former_citations gaps`);
const MARK =
  /^(?:[0-9a-f]{24,64}|user|assistant|system|tool|checkout|bootstrap|used|helpful|irrelevant|answer|plan|report|permission|queue|command|append)$|[0-9a-f]{8}-(?:[0-9a-f]{4}-){3}[0-9a-f]{12}/;
/** From this length a text that a mark holds was surely meant. */
const MEANT_LENGTH = 12;

function isMark(value: string | number, key: string | number, parent: PayloadPath): boolean {
  if (!MARK_FIELDS.has(String(typeof key === 'number' ? parent.at(-1) : key))) return false;
  if (typeof value === 'number' || MARK.test(value)) return true;
  return tryParseCitation(value) !== undefined || tryParseTime(value) !== undefined;
}

type Visit = (value: Json, key: string | number, parent: PayloadPath) => void;

/** Visits every member at any depth. It does not recurse: another writer's payload may nest deeply. */
function walk(payload: JsonObject, visit: Visit): void {
  const pending: [JsonObject | Json[], PayloadPath][] = [[payload, []]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [container, path] = next;
    for (const [key, value] of isObject(container)
      ? Object.entries(container)
      : container.entries()) {
      // An event's origin is no part of what it says.
      if (key === SYNC_FIELD && path.length === 0) continue;
      visit(value, key, path);
      if (typeof value === 'object' && value !== null) pending.push([value, [...path, key]]);
    }
  }
}

export interface PayloadText {
  path: PayloadPath;
  /** The top-level field that it is in. */
  field: string;
  text: string;
}

/** Each string of a payload that is not empty, except Zaxy's own marks. */
export function textsOf(payload: JsonObject): PayloadText[] {
  const texts: PayloadText[] = [];
  walk(payload, (text, key, parent) => {
    if (typeof text === 'string' && text && !isMark(text, key, parent))
      texts.push({ path: [...parent, key], field: String(parent[0] ?? key), text });
  });
  return texts;
}

/** Finds where a payload holds the text: in a string, or else in the container of a key or a number. */
export function textFinder(wanted: string): (payload: JsonObject) => PayloadPath[] {
  const holds = containing(wanted);
  const isMeant = wanted.trim().length >= MEANT_LENGTH;
  return (payload) => {
    const paths: PayloadPath[] = [];
    walk(payload, (value, key, parent) => {
      if (typeof key === 'string' && !OWN_KEYS.has(key) && holds(key)) paths.push(parent);
      if (typeof value !== 'string' && typeof value !== 'number') return;
      if (holds(String(value)) && (isMeant || !isMark(value, key, parent)))
        paths.push(typeof value === 'string' ? [...parent, key] : parent);
    });
    return paths;
  };
}
