/** A tsvector holds at most 1 MiB. */
const MAX_TERM_BYTES = 900_000;

/** Stored among a fact's terms, so that the text index itself keeps scopes apart. */
export function scopeTerm(scopeId: string): string {
  return `@${scopeId}`;
}

/** Whether a near miss of the term means anything: not for numbers, ids or short words. */
export function isWord(term: string): boolean {
  return /^\p{L}{5,}$/u.test(term);
}

/** The terms to index, separated by spaces. */
export function indexedTerms(scopeId: string, terms: readonly string[]): string {
  const text = `${scopeTerm(scopeId)} ${terms.join(' ')}`.trimEnd();
  if (Buffer.byteLength(text) <= MAX_TERM_BYTES) return text;
  const bytes = Buffer.from(text);
  return bytes.toString('utf8', 0, bytes.lastIndexOf(' ', MAX_TERM_BYTES));
}
