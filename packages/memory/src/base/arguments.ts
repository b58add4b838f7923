import { invalidRequest, parseTime, ZaxyError } from '@zaxy/eventloom';

export const MAX_QUERY_LENGTH = 4096;
export const MAX_LIMIT = 100;
const DAY_MS = 86_400_000;

export function checkQuery(query: string): string {
  if (typeof query !== 'string' || !query.trim()) {
    throw invalidRequest('The query is empty.', 'Ask a question or give some key words.');
  }
  if (query.length <= MAX_QUERY_LENGTH) return query.toWellFormed();
  throw new ZaxyError(
    'limit_exceeded',
    `The query is longer than ${MAX_QUERY_LENGTH} characters.`,
    {
      remediation: 'Ask a shorter question.',
    },
  );
}

export function checkCount(value: number, name: string, most: number): number {
  if (Number.isInteger(value) && value >= 1 && value <= most) return value;
  throw invalidRequest(
    `${name} must be a whole number from 1 to ${most}.`,
    `Correct ${name}, or leave it out.`,
  );
}

export type TimeArgument = string | number | Date;

export function optionalTime(value: TimeArgument | undefined, name: string): number | undefined {
  if (value === undefined) return undefined;
  return parseTime(value instanceof Date ? value.toJSON() : value, name);
}

/** As `optionalTime`, but a date with no time of day means the end of that day. */
export function endOf(value: TimeArgument | undefined, name: string): number | undefined {
  const time = optionalTime(value, name);
  const isDay = typeof value === 'string' && !/:|^\d{9}/.test(value);
  return time !== undefined && isDay ? time + DAY_MS - 1 : time;
}
