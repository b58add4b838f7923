import { expect, it } from 'vitest';
import { bearerToken, isSameSecret } from './token.js';

it.each([
  ['Bearer abc', 'abc'],
  ['bearer   abc', 'abc'],
  ['Bearer', undefined],
  ['Basic abc', undefined],
  [undefined, undefined],
])('reads the Authorization %j as %j', (authorization, token) => {
  expect(bearerToken({ authorization })).toBe(token);
});

it('compares secrets of any length', () => {
  expect(isSameSecret('sesame', 'sesame')).toBe(true);
  for (const wrong of ['', 'sesam', 'Sesame', 'sesame!', 'sésame'])
    expect(isSameSecret(wrong, 'sesame'), wrong).toBe(false);
});
