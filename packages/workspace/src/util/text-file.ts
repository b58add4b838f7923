import { readFileSync, statSync } from 'node:fs';
import { messageOf, ZaxyError } from '@zaxy/eventloom';

const MAX_FILE_BYTES = 1 << 20;

/** Text as editors and PowerShell save it: UTF-8 or UTF-16, with or without a byte order mark. */
export function readTextFile(path: string): string {
  try {
    if (statSync(path).size > MAX_FILE_BYTES) throw new Error('it is larger than 1 MiB');
    const bytes = readFileSync(path);
    if (bytes[0] === 0xfe && bytes[1] === 0xff) bytes.swap16();
    return bytes
      .toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8')
      .replace(/^\ufeff/, '');
  } catch (error) {
    throw new ZaxyError('invalid_settings', `Cannot read ${path}: ${messageOf(error)}`, {
      remediation: 'Check the path and its permissions.',
      cause: error,
    });
  }
}
