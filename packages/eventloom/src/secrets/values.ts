// Judges whether the value after a word such as "password" is a secret, or code, prose or a stand-in.
export const MASK = '[REDACTED]';

/** References and stand-ins, which tell a reader where the secret is without giving it. */
const PLACEHOLDER =
  /^(?:\[REDACTED\]|\$[{(]|\$[A-Z_]+$|\$[a-z_]{0,24}(?:pass|key|token|secret)[a-z]*$|%\w+%|<|\{\{|\*+$|x{3,}$|\.{3}|…|\?$|(?:your|YOUR)[_-][A-Za-z_-]+$)/;
const CODE_OR_TYPE =
  /^(?:[[{(!]|[A-Za-z_$][\w$]*(?:[(<[]|(?:\??\.[A-Za-z_$][a-zA-Z_$]*)+(?:$|[([!]))|(?:string|str|number|int|bool(?:ean)?|any|unknown|null|nil|none|undefined|true|false|await|new|required|optional)$)/i;
const DESCRIBING_WORDS = new Set(
  `not no the a an in on at to too now still also only just very being what that this same set sent
  kept wrong right weak strong secure safe empty blank missing valid invalid correct incorrect
  optional different long short essential important crucial vital necessary mandatory easy hard
  simple unique stolen lost forgotten known unknown shown hidden written given working failing
  must should can will may you your it use enter`.split(/\s+/),
);

export const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value);
export const isCode = (value: string): boolean => CODE_OR_TYPE.test(value);
export const isPath = (value: string): boolean => /^(?:~|\.{0,2})\/[a-z.][\w./-]*$/.test(value);

export function looksRandom(value: string): boolean {
  return value.length >= 8 && /\d/.test(value) && /[A-Za-z]/.test(value);
}

/** For names that often hold other things: an unbroken run that nobody would type. */
export function looksGenerated(value: string): boolean {
  return value.split(/[^A-Za-z\d]/).some((run) => run.length >= 16 && looksRandom(run));
}

/** "Stored", or "probably" with more to come. Alone, "butterfly" and "fishing" are passwords. */
export function describesPassword(word: string, continues: boolean): boolean {
  if (DESCRIBING_WORDS.has(word.toLowerCase())) return true;
  return (continues ? /^\p{L}+(?:ed|ly|ing)$/iu : /^\p{L}+ed$/iu).test(word);
}

/** Splits off quotes, or the punctuation that ends a sentence or an expression. */
export function unwrap(value: string): [before: string, core: string, after: string] {
  if (/^["'`]/.test(value)) {
    // JSON inside a string closes with an escaped quote.
    const end = value.at(-2) === '\\' ? -2 : -1;
    return [value.charAt(0), value.slice(1, end), value.slice(end)];
  }
  const parameter = value.search(/[&;][\w-]{1,40}=|\\n/);
  let end = parameter < 0 ? value.length : parameter;
  while (end > 0 && '.,;:)}\\'.includes(value.charAt(end - 1))) end--;
  return ['', value.slice(0, end), value.slice(end)];
}
