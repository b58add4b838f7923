import { statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { invalidRequest, ZaxyError } from '@zaxy/eventloom';
import type { CommonFlags } from './command.js';

/** The flags that select a log given by its path. */
export function flagsForLog<T extends CommonFlags>(path: string | undefined, flags: T): T {
  if (path === undefined) return flags;
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw new ZaxyError('not_found', `${path} is not a file.`, {
      remediation: "Give a session's .jsonl file, or use --session-id.",
    });
  }
  if (!path.endsWith('.jsonl'))
    throw invalidRequest(`${path} is not a log.`, 'A log is named <session>.jsonl.');
  return { ...flags, eventloomPath: dirname(resolve(path)), sessionId: basename(path, '.jsonl') };
}
