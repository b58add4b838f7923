import { expect, test } from 'vitest';
import { checkExposure } from './guard.js';

test.each(['127.0.0.1', '127.8.9.10', 'localhost', '::1'])('%j needs no token', (host) => {
  expect(() => checkExposure([host], undefined)).not.toThrow();
});

test.each(['0.0.0.0', '::', '', '0', '192.0.2.7', '127.0.0.1.example', 'localhost.example'])(
  '%j needs a token',
  (host) => {
    expect(() => checkExposure([host], undefined)).toThrow(/needs a token/);
    expect(() => checkExposure([host], 'a-long-enough-token')).not.toThrow();
  },
);

test.each(['short', 'sixteen or more but spaced', 'ünsendable-in-a-header'])(
  'refuses the token %j',
  (token) => {
    expect(() => checkExposure(['127.0.0.1'], token)).toThrow(/cannot be used/);
  },
);
