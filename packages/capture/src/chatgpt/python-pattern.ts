// A canvas is edited with Python's regular expressions, in which a dot also matches a line break.

const INLINE_FLAGS = /^\(\?([aimsu]+)\)/;
/** An escape, a class, a count, or a sign that the two languages read differently. */
const TOKEN = /\(\?P<|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{\d+(?:,\d*)?\}|[{}\]$]/gs;
/** Python's `\w` takes the letters of every script. */
const WORD = '\\p{L}\\p{N}_';
const EDGE = `(?<=[${WORD}])(?![${WORD}])|(?<![${WORD}])(?=[${WORD}])`;
const SYNTAX: Readonly<Record<string, string>> = {
  '(?P<': '(?<',
  '\\A': '(?<![^])',
  '\\Z': '(?![^])',
  '\\w': `[${WORD}]`,
  '\\W': `[^${WORD}]`,
  '\\b': `(?:${EDGE})`,
  '\\B': `(?!${EDGE})`,
  '{': '\\{',
  '}': '\\}',
  ']': '\\]',
  $: '(?=\\n?$)',
};
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', '\\': '\\' };

/** With the `u` flag, most signs cannot be escaped as they are. */
const withCodePoints = (text: string): string =>
  text.replace(/\\(.)/gsu, (escape, sign: string) =>
    /[a-z\d]/i.test(sign) ? escape : `\\u{${(sign.codePointAt(0) ?? 0).toString(16)}}`,
  );

export function toRegExp(pattern: string, isMultiple: boolean): RegExp {
  const flags = INLINE_FLAGS.exec(pattern)?.[1]?.replace(/[^im]/g, '') ?? '';
  const source = pattern.replace(INLINE_FLAGS, '').replace(TOKEN, (token) => {
    if (token === '$' && flags.includes('m')) return token;
    return SYNTAX[token] ?? withCodePoints(token).replaceAll('\\w', WORD);
  });
  return new RegExp(source, `su${flags}${isMultiple ? 'g' : ''}`);
}

export function toTemplate(replacement: string): string {
  return replacement.replace(
    /\$|\\(?:g<(\w+)>|([1-9]\d?)|([nt\\]))/g,
    (_, name?: string, number?: string, escape?: string) => {
      const group = name ?? number;
      if (group === undefined) return escape === undefined ? '$$' : (ESCAPES[escape] ?? '');
      if (group === '0') return '$&';
      return /^\d+$/.test(group) ? `$${group.padStart(2, '0')}` : `$<${group}>`;
    },
  );
}
