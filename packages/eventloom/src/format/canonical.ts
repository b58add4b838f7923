import { SpeltNumber } from './json-tokens.js';

const BEYOND_ASCII = /[\u007f-\uffff]/g;

const NEEDS_ESCAPES = /[^ !#-[\]-~]/;

function pythonString(text: string): string {
  if (!NEEDS_ESCAPES.test(text)) return `"${text}"`;
  return JSON.stringify(text).replace(
    BEYOND_ASCII,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** How Python prints the number that it reads from this token. */
function pythonNumber(token: string): string {
  if (/^-?\d+$/.test(token)) return token === '-0' ? '0' : token;
  const value = Number(token);
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  if (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e16) {
    return value.toExponential().replace(/e([+-])(\d)$/, 'e$10$2');
  }
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

function byCodePoint(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** The PY form: `json.dumps(value, sort_keys=True, separators=(",", ":"))`. */
export function pythonCanonical(value: unknown): string {
  if (typeof value === 'string') return pythonString(value);
  if (typeof value === 'number') return pythonNumber(String(value));
  if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null);
  if (value instanceof SpeltNumber) return pythonNumber(value.token);
  if (Array.isArray(value)) return `[${value.map(pythonCanonical).join(',')}]`;
  const fields = value as Record<string, unknown>;
  // Joining would copy a long value once at every level; concatenating copies it once in all.
  let members = '';
  for (const key of Object.keys(fields).sort(byCodePoint)) {
    members += `${members && ','}${pythonString(key)}:${pythonCanonical(fields[key])}`;
  }
  return `{${members}}`;
}

function sortedForJs(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof SpeltNumber) return Number(value.token);
  if (Array.isArray(value)) return value.map(sortedForJs);
  return Object.fromEntries(
    Object.entries(value)
      .sort(([a], [b]) => a.localeCompare(b, 'en-US'))
      .map(([key, member]) => [key, sortedForJs(member)]),
  );
}

/** The JS form of the Eventloom runtime. Zaxy reads it and never writes it. */
export function jsCanonical(value: unknown): string {
  return JSON.stringify(sortedForJs(value));
}
