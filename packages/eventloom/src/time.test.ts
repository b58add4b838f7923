import fc from 'fast-check';
import { expect, it } from 'vitest';
import { formatTime, tryParseTime } from './time.js';

it.each([
  '2026-03-14T09:30:00Z',
  '2026-03-14T09:30:00.000412Z',
  '2026-03-14 09:30',
  '2026-03-14T11:30:00+02:00',
  '2026/03/14 (Sat) 09:30',
  'Sat, 14 Mar 2026 09:30:00 GMT',
  'March 14, 2026 at 9:30 AM',
  '14.03.2026 09:30',
  '3/14/2026 9:30:00 AM',
  '1773480600',
  1773480600,
  1773480600000,
])('reads %s', (spelling) => {
  expect(formatTime(tryParseTime(spelling))).toBe('2026-03-14T09:30:00.000Z');
});

it.each(['01/02/2024', '2026-02-30', '2026-03-14T25:00', 'task 1', '', null, NaN])(
  'refuses %s',
  (spelling) => {
    expect(tryParseTime(spelling)).toBeUndefined();
  },
);

it('reads back every time that it writes', () => {
  const times = fc.integer({ min: 0, max: Date.UTC(9000, 0) });
  fc.assert(
    fc.property(times, (time) => tryParseTime(formatTime(time)) === time),
    { seed: 1 },
  );
});
