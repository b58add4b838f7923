import { expect, it } from 'vitest';
import { formatCitation, parseCitation, shortCitation } from './citation.js';

const event = { seq: 12, hash: '3fa9c1d20b77'.padEnd(64, '0') };

it('reads both forms back', () => {
  expect(parseCitation(formatCitation('shop', event))).toEqual({
    session: 'shop',
    seq: 12,
    hashPrefix: '3fa9c1d20b77',
  });
  expect(parseCitation(` [${shortCitation(event)}] `)).toEqual({ seq: 12, hashPrefix: '3fa9' });
});

it.each(['', 'e0', 'e1#zz', 'eventloom://../x/events/1'])('refuses "%s"', (text) => {
  expect(() => parseCitation(text)).toThrow(/not a citation/);
});
