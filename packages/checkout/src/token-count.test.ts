import fc from 'fast-check';
import { countTokens as reference } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, it } from 'vitest';
import { countTokens } from './token-count.js';

it('counts as the o200k tokenizer does', () => {
  const part = fc.oneof(
    fc.lorem(),
    fc.string(),
    fc.string({ unit: 'grapheme' }),
    fc.uuid(),
    fc.constantFrom(
      '我们需要验证用户身份才能继续',
      "I'LL don't",
      'const x = a?.b ?? [];\n\n  ',
      '   ',
      '<|endoftext|>',
    ),
  );
  const property = fc.property(fc.array(part), (parts) => {
    const text = parts.join('');
    expect(countTokens(text)).toBe(reference(text, { disallowedSpecial: new Set() }));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it('agrees on every character that the faster, Latin rule may take', () => {
  const ranges = [
    [0, 0x17f],
    [0x2000, 0x27ff],
    [0x1f2f0, 0x1fb0f],
  ];
  for (const [first, last] of ranges) {
    for (let code = first; code <= last; code++) {
      const text = "a_b A_B _the 1_234 _'s !_! __".replaceAll('_', () =>
        String.fromCodePoint(code),
      );
      expect(countTokens(text), text).toBe(reference(text));
    }
  }
});
