import fc from 'fast-check';
import { expect, it } from 'vitest';
import { excerpt } from './excerpt.js';

const filler = 'Nothing of note happened here. '.repeat(60);
const weights = (...terms) => new Map(terms.map((term) => [term, 1 / terms.length]));

it('takes a stretch from each place that matches', () => {
  const text = `${filler}The port is 8443. ${filler}The host is alpha. ${filler}`;
  expect(excerpt(text, weights('port', 'host'), 1000)).toMatch(/^….*8443.* … .*alpha.*…$/);
});

it('finds the place by a related word', () => {
  expect(excerpt(`${filler}We removed it. ${filler}`, weights('delet'), 200)).toContain('removed');
});

it('gives only parts of the text, in order, and about as much as was asked', () => {
  const word = fc.constantFrom('port', 'host.', 'a', '端口。', 'x'.repeat(200), 'other', '😀');
  const texts = fc.array(word, { maxLength: 600, size: 'max' }).map((all) => all.join(' '));
  const property = fc.property(texts, fc.integer({ min: 100, max: 2000 }), (text, length) => {
    const cut = excerpt(text, weights('port', 'host'), length);
    expect(cut.length).toBeLessThanOrEqual(length + 8);
    expect(cut.length).toBeGreaterThanOrEqual(0.35 * Math.min(length, text.length));
    let from = 0;
    for (const part of cut.split('…')) {
      from = text.indexOf(part.trim(), from);
      expect(from).toBeGreaterThanOrEqual(0);
    }
  });
  fc.assert(property, { seed: 1 });
});
