import type { Wish } from '../base/tables.js';
import { MAKE } from './wishes.js';

export const subjectOf = ({ terms }: Wish): string[] => terms.filter((term) => term !== MAKE);

const sharedBy = (a: readonly string[], b: readonly string[]): number =>
  a.filter((term) => b.includes(term)).length;

/** From 0 for no term in common to 1 for the same terms. */
export function likeness(a: readonly string[], b: readonly string[]): number {
  return (2 * sharedBy(a, b)) / Math.max(1, a.length + b.length);
}

/** Whether the later wish holds wherever the earlier one did. "In staging" does not cover "in production". */
export function covers({ scope = [] }: Wish, earlier: Wish): boolean {
  return scope.every((term) => earlier.terms.includes(term));
}

/** Whether a later wish turns down what an earlier one asks for, or asks for what it turned down. */
export function opposes(later: Wish, earlier: Wish): boolean {
  if (later.isRefusal === earlier.isRefusal || !covers(later, earlier)) return false;
  const [own, its] = [subjectOf(later), subjectOf(earlier)];
  const shared = sharedBy(own, its);
  return (
    shared > 0 && (shared === own.length || (shared === its.length && shared >= own.length / 2))
  );
}

/** A word turned down in passing, as in "not the tests", is too little to end a habit. */
export function mayOverrule(wish: Wish, isStated: boolean | undefined): boolean {
  return isStated ?? (wish.isRefusal === true && subjectOf(wish).length > 1);
}
