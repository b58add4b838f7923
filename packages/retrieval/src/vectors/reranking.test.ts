import { expect, it } from 'vitest';
import { blendReranked } from './reranking.js';

it('raises the support of an answer, and not that of the question itself', () => {
  const hit = { score: 1, support: 0, signals: {}, lanes: [] };
  const [answer, question] = blendReranked([hit, { ...hit, maxSupport: 0 }], [8, 8]);
  expect(answer.support).toBeGreaterThan(0.6);
  expect(question.support).toBe(0);
});
