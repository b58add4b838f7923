import type { VectorCoverage } from '@zaxy/retrieval';
import { counted } from '../base/counted.js';

export const ASK_AGAIN = 'To send them again, run `zaxy embed --retry`.';

/** Empty when the model refused nothing. */
export function describeRefusals({ model, skipped, shortened }: VectorCoverage): string {
  if (!skipped && !shortened) return '';
  const outcomes = [
    skipped && `${counted(skipped, 'passage')} skipped`,
    shortened && `${counted(shortened, 'passage')} shortened`,
  ];
  return `${model} refused some text: ${outcomes.filter(Boolean).join(', ')}. Search by words still covers all of it.`;
}
