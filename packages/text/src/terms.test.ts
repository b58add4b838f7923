import fc from 'fast-check';
import { expect, it } from 'vitest';
import { clip, queryTerms, singleLine, textTerms } from './index.js';

it.each([
  ['When did Dana paint a sunrise?', "Dana's painted a sunrise in May"],
  ['ADR-0042', 'see ADR-0042.'],
  ['safe_write_json', 'call safe_write_json(path)'],
  ['src/auth/token.ts', 'edited ./src/auth/token.ts:12'],
  ['token.ts', 'edited src/auth/token.ts'],
  ['refresh token', 'refreshToken()'],
  ['refresh_token', 'refreshToken()'],
  ['http server', 'class HTTPServer'],
  ['refreshToken', 'session.refreshToken_v2'],
  ['Who did we buy from?', 'bought from the children'],
  ['cafe', 'the Café opens'],
  ['用户身份', '我们需要验证用户身份才能继续'],
  ['用户身份是什么', '验证用户身份'],
  ['csharp', 'written in C#.'],
  ['C++', 'a C/C++17 project'],
  ['.net', 'an ASP.NET site'],
  ['dotnet', 'runs on (.NET 8)'],
  ['node 20', 'node v20.1.0'],
  ['python3', 'python3.12'],
  ['4.17', 'lodash-4.17.21.tgz'],
  ['猫', '我的猫很大'],
])('finds all of "%s" in "%s"', (query, text) => {
  expect(queryTerms(query)).not.toEqual([]);
  expect([...textTerms(text)]).toEqual(expect.arrayContaining(queryTerms(query)));
});

it.each([
  ['C', 'C++ and C#'],
  ['C#', 'main.c#L10'],
  ['.NET', 'the net amount at example.net'],
  ['1.2.3', '3.2.1 or 12.3'],
])('finds nothing of "%s" in "%s"', (query, text) => {
  expect(queryTerms(query).filter((term) => textTerms(text).has(term))).toEqual([]);
});

it('yields only short terms of letters and digits, whatever the text', () => {
  const property = fc.property(fc.string({ unit: 'binary', maxLength: 200 }), (text) => {
    for (const term of [...textTerms(text), ...queryTerms(text)]) {
      expect(term).toMatch(/^[^\s\p{Cc}\p{Cs}!-/:-@[-`{-~]{1,64}$/u);
    }
  });
  fc.assert(property, { seed: 1 });
});

it('clips between characters and flattens control characters', () => {
  expect(clip('ab😀cd', 4)).toBe('ab…');
  expect(singleLine(' a\n\u001b[31mb\u202e\u2028c ')).toBe('a [31mb c');
});
