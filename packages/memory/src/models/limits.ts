import { ZaxyError } from '@zaxy/eventloom';
import type { ModelContext } from '@zaxy/retrieval';

/** The most that pgvector stores. */
export const MAX_DIMENSION = 16_000;

export function numberSetting(
  setting: ModelContext['setting'],
  name: string,
  most: number,
): number | undefined {
  const value = setting(name);
  if (value === undefined) return undefined;
  if (/^[1-9]\d*$/.test(value) && Number(value) <= most) return Number(value);
  throw new ZaxyError('invalid_settings', `${name} must be a whole number from 1 to ${most}.`, {
    remediation: 'Correct it, or leave it unset.',
  });
}
