import { isObject, type Json, type JsonObject } from '@zaxy/eventloom';

/** Fields that place an event rather than say something, and so stay out of its text. */
const PLACEMENT_FIELDS = new Set(
  `source conversation record_id turn_index provisional observed_at valid_from valid_to expires_at
  supersedes git_branch git_commit session_id workspace sha256 file_hashes importance duration_ms
  call_id argument_keys arguments_redacted line_count start_line end_line last_reinforced_at
  reinforcement_count replaces_records entered_via scripted_by lesson_id zaxy_sync`.split(/\s+/),
);
const MAX_DESCRIBED_DEPTH = 64;

/** The first of the named fields that holds a number or text that is not blank. */
export function textField(payload: JsonObject, ...names: string[]): string | undefined {
  for (const name of names) {
    const value = payload[name];
    if (typeof value === 'number') return String(value);
    if (typeof value === 'string' && value.trim()) return value.trim();
  }
  return undefined;
}

/** A field that holds one string or a list of them. */
export function textList(value: Json | undefined): string[] {
  return (Array.isArray(value) ? value : [value])
    .filter((item) => typeof item === 'string')
    .map((item) => item.trim())
    .filter(Boolean);
}

export function describeValue(value: Json | undefined, depth = 0): string {
  if (value === null || value === undefined || depth > MAX_DESCRIBED_DEPTH) return '';
  if (typeof value !== 'object') return String(value).trim();
  const parts = isObject(value)
    ? Object.entries(value).map(([key, item]) => labelled(key, describeValue(item, depth + 1)))
    : value.map((item) => describeValue(item, depth + 1));
  return parts.filter(Boolean).join(', ');
}

function labelled(key: string, text: string): string {
  return text && `${key.replaceAll('_', ' ')}: ${text}`;
}

/** The payload as prose: its summary first, then each other field, except those already shown. */
export function describePayload(payload: JsonObject, shown: readonly string[]): string {
  const isPlain = (key: string): boolean => /^(?:summary|description|text|content|body)$/.test(key);
  return Object.entries(payload)
    .filter(([key]) => !PLACEMENT_FIELDS.has(key) && !shown.includes(key))
    .sort(([a], [b]) => Number(isPlain(b)) - Number(isPlain(a)))
    .map(([key, value]) =>
      isPlain(key) ? describeValue(value) : labelled(key, describeValue(value)),
    )
    .filter(Boolean)
    .join('; ');
}
