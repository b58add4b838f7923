import type { Quarter } from '@zaxy/memory/internal';
import type { VNode } from 'preact';
import { counted, day } from '../format.js';

interface Bar {
  start: Date;
  prompts: number;
  work: number;
  readings: number;
}

const [MOST_BARS, LEAST_BARS, DAY_MS] = [90, 14, 86_400_000];

/** Up to today, in whole days of the viewer's. */
function barsOf(quarters: readonly Quarter[]): { bars: Bar[]; daysEach: number } {
  const midnight = (time: number): number => new Date(time).setHours(0, 0, 0, 0);
  const today = midnight(Math.max(Date.now(), quarters.at(-1)?.[0] ?? 0));
  const daysAgo = (time: number): number => Math.round((today - midnight(time)) / DAY_MS);
  const days = Math.max(LEAST_BARS, daysAgo(quarters[0]?.[0] ?? today) + 1);
  const daysEach = Math.ceil(days / MOST_BARS);
  const bars = Array.from({ length: Math.ceil(days / daysEach) }, (_, at): Bar => {
    const start = new Date(today);
    start.setDate(start.getDate() - (at + 1) * daysEach + 1);
    // Noon is the same day in any way of writing it.
    start.setHours(12, 1);
    return { start, prompts: 0, work: 0, readings: 0 };
  });
  for (const [time, prompts, work, readings] of quarters) {
    const bar = bars[Math.floor(daysAgo(time) / daysEach)];
    if (bar)
      Object.assign(bar, {
        prompts: bar.prompts + prompts,
        work: bar.work + work,
        readings: bar.readings + readings,
      });
  }
  return { bars: bars.reverse(), daysEach };
}

export function Chart({ quarters }: { quarters: readonly Quarter[] }): VNode {
  const { bars, daysEach } = barsOf(quarters);
  const most = Math.max(1, ...bars.map(({ prompts, work, readings }) => prompts + work + readings));
  const part = (count: number, hue: string): VNode | false =>
    count > 0 && <i class={hue} style={{ height: `${(100 * count) / most}%` }} />;
  const [first, last] = [bars[0], bars.at(-1)].map((bar) => day(Number(bar?.start)));
  return (
    <figure class="chart">
      <div class="bars" role="img" aria-label={`Activity from ${first ?? ''} to ${last ?? ''}`}>
        {bars.map(({ start, prompts, work, readings }) => (
          <div
            title={`${day(Number(start))}: ${counted(prompts, 'prompt')}, ${counted(work, 'step')} of work, memory read ${counted(readings, 'time')}`}
          >
            {part(prompts, 'hue-violet')}
            {part(work, 'hue-teal')}
            {part(readings, 'hue-amber')}
          </div>
        ))}
      </div>
      <figcaption class="spread muted">
        <span>{first}</span>
        <span>{daysEach === 1 ? 'a day' : `${daysEach} days`} to a bar</span>
        <span>Today</span>
      </figcaption>
      <ul class="legend">
        <li>
          <i class="dot hue-violet" />
          Prompts
        </li>
        <li>
          <i class="dot hue-teal" />
          Replies and tool calls
        </li>
        <li>
          <i class="dot hue-amber" />
          Memory read
        </li>
      </ul>
    </figure>
  );
}
