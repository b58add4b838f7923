import fc from 'fast-check';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { read } from '../../test/read.js';

beforeEach(() => void vi.stubEnv('TZ', 'America/New_York'));
afterEach(() => void vi.unstubAllEnvs());

const DAY = '2026-03-14T00:00:00-04:00';
const MORNING = '2026-03-14T09:30:00-04:00';
const yaml = (fields) => `---\n${fields}\n---\n# Plan\nShip.\n`;
const dateOf = async (text, name = 'plan.md') => (await read(text, { name })).events[0].observed_at;

it.each([
  [yaml('title: Plan: part 2\ndate: 2026-03-14'), DAY],
  [yaml('Date: "14 March 2026" # agreed'), DAY],
  [yaml("date created: 'Saturday, March 14th 2026, 9:30:00 am'"), MORNING],
  [yaml('created_at: 2026-03-14T09:30'), MORNING],
  [yaml('created: "[[2026-03-14]]"'), DAY],
  [yaml('created: 1773495000000'), MORNING],
  [yaml('created: 202603140930'), MORNING],
  [yaml('pubDate: Mar 14 2026'), DAY],
  [yaml('date: 14.03.2026'), DAY],
  [yaml('date: 2026-03-14 00:30:00 +0530'), '2026-03-14T00:30:00+05:30'],
  [yaml('updated: 2026-05-01\ncreated: 2026-01-01\ndate: 2026/03/14'), DAY],
  [yaml('published: true\nlastmod: 2026-03-14'), DAY],
  [`\uFEFF\r\n${yaml('date: 2026-03-14').replaceAll('\n', ' \r\n')}`, DAY],
  ['+++\ndate = 2026-03-14T00:00:00Z\n+++\nShip.', '2026-03-14T00:00:00+00:00'],
  ['+++\ntitle = "Plan"\n[event]\ndate = 2026-03-14\n+++\nShip.', undefined],
  [yaml('event:\n  date: 2026-03-14\ndue date: 2026-03-14'), undefined],
  [yaml('date: 0001-01-01'), undefined],
  ['Ship.\n---\ndate: 2026-03-14\n---', undefined],
  ['---\ndate: 2026-03-14\nShip.', undefined],
])('dates the note %j', async (text, date) => {
  expect(await dateOf(text)).toBe(date);
});

it.each([
  ...['2026-03-14.md', 'journals/2026_03_14.md', 'standup 2026.3.14.txt', '20260314-plan.md'],
  ...['202603140930 plan.md', 'March 14th, 2026.md', 'retro-14-mar-2026.md', '14.03.2026.md'],
  ...['2026/03/14.md', '2026/03/14-plan.md', '2026-03-14-launch/index.md', '2026-03-14T0930.md'],
])('dates a note by its name, %s', async (name) => {
  expect(await dateOf(yaml('updated: 2026-05-01'), name)).toBe(DAY);
  expect(await dateOf(yaml('date: 2025-01-02'), name)).toBe('2025-01-02T00:00:00-05:00');
});

it.each([
  ...['0012-use-postgres.md', 'v1.2.3.md', 'a20260314f.md', '01-02-2026.md', '2026-02-30.md'],
  ...['backup-2026-03-14/plan.md', 'CVE-2026-1234.md', 'top-10-marketing-2026.md'],
])('finds no date in the name %s', async (name) => {
  expect(await dateOf('Ship.', name)).toBeUndefined();
});

it('imports a note whose date could be either day, and says so', async () => {
  const { events, problems } = await read(yaml('date: 01/02/2026'), { name: 'plan.md' });
  expect(events.at(-1)).not.toHaveProperty('observed_at');
  expect(problems).toEqual([[2, expect.stringContaining('"01/02/2026" is not a clear date')]]);
  expect((await read(yaml('date: {{date:1}}'), { name: 'plan.md' })).problems).toEqual([]);
});

it('keeps the day as it was written, in any zone', async () => {
  const zone = fc.constantFrom('Pacific/Kiritimati', 'America/Santiago', 'Asia/Kathmandu', 'UTC');
  const time = fc.date({ min: new Date('1990'), max: new Date('2090'), noInvalidDate: true });
  const property = fc.asyncProperty(zone, time, async (name, date) => {
    vi.stubEnv('TZ', name);
    const day = date.toISOString().slice(0, 10);
    const stored = await dateOf(yaml(`date: ${day}`));
    expect([stored.slice(0, 10), new Date(stored).toLocaleDateString('sv')]).toEqual([day, day]);
  });
  await fc.assert(property, { seed: 3 });
});
