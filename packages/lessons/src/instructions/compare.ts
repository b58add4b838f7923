import type { Wish } from '../base/tables.js';
import { MAKE } from './wishes.js';

export const subjectOf = ({ terms }: Wish): string[] => terms.filter((term) => term !== MAKE);

const sharedBy = (a: readonly string[], b: readonly string[]): number =>
  a.filter((term) => b.includes(term)).length;

/** From 0 for no term in common to 1 for the same terms. */
export function likeness(a: readonly string[], b: readonly string[]): number {
  return (2 * sharedBy(a, b)) / Math.max(1, a.length + b.length);
}

const ABOUT_THE_SAME = 0.5;

/** Whether one wish turns down what the other asks for. */
export function opposes(a: Wish, b: Wish): boolean {
  if (a.isRefusal === b.isRefusal) return false;
  return likeness(subjectOf(a), subjectOf(b)) > ABOUT_THE_SAME;
}
