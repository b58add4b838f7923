import fc from 'fast-check';
import { expect, it } from 'vitest';
import { questionTerms, textTerms } from './index.js';

const subjectOf = (query) =>
  questionTerms(query).flatMap(({ term, kind }) => (kind === 'content' ? term : []));

it.each([
  ['What type of cache do we use?', ['cach']],
  ['What is the return type?', ['return', 'type']],
  ['How do we sort the total?', ['sort', 'total']],
  ['Was ist mit dem Drucker?', ['drucker']],
  ['Warum ist das fuer den Drucker?', ['drucker']],
  ["Pourquoi l'index ?", ['index']],
  ['Waarom is de build in CI kapot?', ['build', 'ci', 'kapot']],
  ['Neden Kafka seçildi?', ['kafka', 'secildi']],
  ['서버는', ['서버']],
  ['Is v1.2.3 out?', ['1dot2dot3']],
  // English words that are function words elsewhere.
  ['die per hat final', ['die', 'per', 'hat', 'final']],
  ['os ci build', ['os', 'ci', 'build']],
])('finds the subject of "%s"', (query, subject) => {
  expect(subjectOf(query)).toEqual(subject);
});

it('asks only for terms that the same text is stored under', () => {
  const piece = fc.constantFrom(
    ...["l'", 'der', 'que', 'İ', 'ß', 'é', 'C', '++', '#', '.NET', 'v', '1', '.', '-', ' ', 'Abc'],
  );
  const property = fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
    const text = pieces.join('');
    const subject = subjectOf(text);
    expect([...textTerms(text)]).toEqual(expect.arrayContaining(subject));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
