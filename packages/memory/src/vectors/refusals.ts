import type { VectorCoverage } from '@zaxy/retrieval';

const passages = (count: number): string => `${count} passage${count === 1 ? '' : 's'}`;

export const ASK_AGAIN = 'To send them again, run `zaxy embed --retry`.';

/** Empty when the model refused nothing. */
export function describeRefusals({ model, skipped, shortened }: VectorCoverage): string {
  if (!skipped && !shortened) return '';
  const outcomes = [
    skipped && `${passages(skipped)} skipped`,
    shortened && `${passages(shortened)} shortened`,
  ];
  return `${model} refused some text: ${outcomes.filter(Boolean).join(', ')}. Search by words still covers all of it.`;
}
