import { expect, it } from 'vitest';
import { queryTerms, relatedTerms } from './index.js';
import { SOFTWARE_GROUPS } from './software-words.js';

const termOf = (word: string): string => queryTerms(word).join();
const groups = SOFTWARE_GROUPS.split(/,\s+/).map((group) => group.split(' '));

it('lists small groups in which each word yields a term of its own', () => {
  for (const group of groups) {
    expect(group.length, group.join()).toBeGreaterThanOrEqual(2);
    expect(group.length, group.join()).toBeLessThanOrEqual(7);
    for (const word of group) expect(queryTerms(word), word).toHaveLength(1);
    expect(new Set(group.map(termOf)).size, group.join()).toBe(group.length);
  }
});

it('finds every group from each of its words', () => {
  for (const terms of groups.map((group) => group.map(termOf)))
    for (const term of terms)
      expect([term, ...relatedTerms(term)], term).toEqual(expect.arrayContaining(terms));
});

it.each([
  ['bought', 'purchase'],
  ['copies', 'clone'],
  ['报错', '失败'],
  ['database', 'sqlite'],
])('relates "%s" to "%s"', (word, other) => {
  expect(relatedTerms(termOf(word))).toContain(termOf(other));
});

it('does not lead from a member to its kind or to other members', () => {
  expect(relatedTerms('sqlit')).not.toContain('databas');
  expect(relatedTerms('sqlit')).not.toContain('mysql');
});

it.each(['', ' ', ',', '(', 'cop'])('relates nothing to "%s"', (term) => {
  expect(relatedTerms(term)).toEqual([]);
});
