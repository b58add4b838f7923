import { expect, it } from 'vitest';
import { isCrossSite, isExpectedOrigin } from './origin.js';

it.each([
  [undefined, true],
  ['http://localhost:8080', true],
  ['https://LOCALHOST:8080', true],
  ['https://app.example', true],
  ['http://app.example', false],
  ['http://localhost:3000', false],
  ['null', false],
  ['', false],
])('judges the Origin %j as %s', (origin, verdict) => {
  const headers = { host: 'localhost:8080', origin };
  expect(isExpectedOrigin(headers, ['https://App.example/'])).toBe(verdict);
});

it.each([
  [undefined, false],
  ['none', false],
  ['same-origin', false],
  ['same-site', true],
  ['cross-site', true],
])('takes Sec-Fetch-Site %j for another site: %s', (site, verdict) => {
  expect(isCrossSite({ 'sec-fetch-site': site })).toBe(verdict);
});
