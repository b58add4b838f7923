import type { Hit } from '../contracts.js';
import type { Question } from '../question.js';

/** Hits from this share of the best score are rivals. */
const RIVAL = 0.5;
/** What the newest of them gains over the oldest. */
const [EDGE, EDGE_FOR_PRESENT] = [0.12, 0.25];

/** Of statements that match about as well, the later is likelier to hold. `hits` come best first. */
export function favourLater(hits: readonly Hit[], question: Question): Hit[] {
  if (question.asksOrigin || question.periods.length > 0) return [...hits];
  const edge = question.asksWhether ? EDGE_FOR_PRESENT : EDGE;
  const floor = (hits[0]?.score ?? 0) * RIVAL;
  const rivals = hits
    .filter(({ score }) => score >= floor)
    .sort((a, b) => a.validFrom - b.validFrom || a.event.seq - b.event.seq);
  const lifted = rivals.map((hit, at) => {
    if (at === 0) return hit;
    const later = 1 + (edge * at) / (rivals.length - 1);
    return { ...hit, score: hit.score * later, signals: { ...hit.signals, later } };
  });
  return [...lifted.sort((a, b) => b.score - a.score), ...hits.slice(rivals.length)];
}
