import { invalidRequest, ZaxyError } from './errors.js';

export const MAX_PAYLOAD_BYTES = 1 << 20;
export const MAX_PAYLOAD_DEPTH = 64;
export const MAX_LABEL_LENGTH = 256;
/** A full payload that another writer escaped to ASCII is at most six times as long. */
export const MAX_LINE_BYTES = 8 << 20;

const SESSION_ID = /^[A-Za-z0-9_.-]{1,128}$/;
const DOTS_OR_WINDOWS_DEVICE = /^(?:\.+$|(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))/i;

export function payloadTooLarge(): ZaxyError {
  return new ZaxyError('limit_exceeded', 'The payload is larger than 1 MiB.', {
    remediation: 'Store a summary, or split the content over several events.',
  });
}

export function isSessionId(value: string): boolean {
  return SESSION_ID.test(value) && !DOTS_OR_WINDOWS_DEVICE.test(value);
}

export function assertSessionId(value: string): void {
  if (isSessionId(value)) return;
  throw invalidRequest(
    `${JSON.stringify(value.slice(0, 140))} is not a valid session id.`,
    'Use 1 to 128 letters, digits, dots, dashes or underscores, such as "shop-default".',
  );
}
