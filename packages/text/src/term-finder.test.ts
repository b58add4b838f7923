import fc from 'fast-check';
import { expect, it } from 'vitest';
import { queryTerms, textTerms } from './index.js';
import { termFinder } from './term-finder.js';

const WORDS =
  `deploy deployed deploying key keys try tries filing file possibility possible bought buy
  children refreshToken refresh_token HTTPServer src/auth/token.ts v1.2.3 1.2 python3.12 C++ C# .NET
  Straße café 缓存 миграция controlling control happy happiness the (cache), "indices" use using`.split(
    /\s+/,
  );

it('finds the same terms as analysing every word does', () => {
  const texts = fc.array(fc.constantFrom(...WORDS), { maxLength: 12 }).map((all) => all.join(' '));
  fc.assert(
    fc.property(texts, texts, (query, text) => {
      const sought = queryTerms(query);
      const found = new Set();
      termFinder(sought)(text, (term) => found.add(term));
      expect([...found].sort()).toEqual(sought.filter((term) => textTerms(text).has(term)).sort());
    }),
    { seed: 1, numRuns: 1000 },
  );
});
