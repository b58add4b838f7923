import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { prepareDraft } from '@zaxy/eventloom';
import { openImport } from '../src/index.js';

export function sourceOf(name, content, chunkSize = 65_536) {
  const bytes = Buffer.from(content);
  return {
    name,
    async *open(start = 0) {
      for (let at = start; at < bytes.length; at += chunkSize) {
        yield bytes.subarray(at, at + chunkSize);
      }
    },
  };
}

export function jsonl(records) {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

/** Imports the content, and checks that the log would take every draft with its id unchanged. */
export async function read(content, { name = 'file.jsonl', chunkSize, ...options } = {}) {
  const { format, items } = await openImport(sourceOf(name, content, chunkSize), options);
  const [events, problems] = [[], []];
  for await (const item of items) {
    if (item.kind === 'problem') {
      problems.push([item.line, item.reason]);
      continue;
    }
    const { type, payload } = item.draft;
    if (prepareDraft(item.draft).payload.record_id !== payload.record_id) {
      throw new Error(`The log would change the id ${payload.record_id}.`);
    }
    events.push({ type, ...payload });
  }
  return { format, events, problems };
}

export function said(events, role) {
  return events.filter((event) => event.role === role).map(({ content }) => content);
}

export function idsOf(events) {
  return events.map((event) => event.record_id);
}

export async function readSample(folder, name) {
  return read(readFileSync(join(folder, name)), { name });
}
