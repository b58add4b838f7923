import { invalidRequest } from '@zaxy/eventloom';
import { fold } from '@zaxy/text';
import { MAX_QUERY_LENGTH } from '../base/arguments.js';

/** Upper case, since only there do "ß" meet "ss" and both Greek sigmas each other. */
export function comparable(text: string): string {
  return fold(text).toUpperCase().replace(/\s+/g, ' ');
}

/** Finds the wanted text in any letter case, accents and spacing. It is never a pattern. */
export function containing(wanted: string): (text: string) => boolean {
  const fits = typeof wanted === 'string' && wanted.length <= MAX_QUERY_LENGTH;
  const needle = fits ? comparable(wanted).trim() : '';
  if (!needle) {
    throw invalidRequest(
      `The text to find must have 1 to ${MAX_QUERY_LENGTH} characters.`,
      'Give a word or a phrase.',
    );
  }
  const escaped = needle.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll(' ', '\\s+');
  const pattern = new RegExp(escaped, 'i');
  // Most text is ASCII, and folding it would take most of a search's time.
  return (text) => pattern.test(/[\u0080-\uffff]/.test(text) ? comparable(text) : text);
}
