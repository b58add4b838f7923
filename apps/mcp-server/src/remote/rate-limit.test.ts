import { expect, it } from 'vitest';
import { RateLimiter } from './rate-limit.js';

it('lets a caller in again after the wait that it named', () => {
  const limiter = new RateLimiter({ requests: 2, windowSeconds: 10 });
  const waits = [0, 1000, 2500, 9999, 10_500].map((now) => limiter.take('a', 1, now));
  expect(waits).toEqual([0, 0, 8, 1, 0]);
});
