import { formatTime, maskSecrets } from '@zaxy/eventloom';

const LEVELS = ['debug', 'info', 'warning', 'error'] as const;

export type Log = (
  level: (typeof LEVELS)[number],
  event: string,
  fields?: Record<string, string | number | undefined>,
) => void;

/** Writes one JSON object a line to stderr, from the level that `LOG_LEVEL` names upwards. */
export function jsonLog(threshold = 'info'): Log {
  const stated = LEVELS.findIndex((level) => level.startsWith(threshold.toLowerCase()));
  const least = stated < 0 ? LEVELS.indexOf('info') : stated;
  const masked = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? maskSecrets(value) : value;
  return (level, event, fields) => {
    if (LEVELS.indexOf(level) < least) return;
    const record = { time: formatTime(Date.now()), level, event, ...fields };
    process.stderr.write(`${JSON.stringify(record, masked)}\n`);
  };
}
