import { fstatSync, readFileSync } from 'node:fs';
import { shortenedJson } from './shorten.js';

const MAX_INPUT_BYTES = 64 << 20;
const INPUT_DEADLINE_MS = 5000;

function isWhole(chunk: Buffer): boolean {
  try {
    return typeof JSON.parse(chunk.toString()) === 'object';
  } catch {
    return false;
  }
}

/** A client's payload, cut to fit a small heap. The launcher shares this, so it imports little. */
export function readHookInput(): Promise<string> {
  const stat = fstatSync(0);
  if (stat.isFile() && stat.size <= MAX_INPUT_BYTES)
    return Promise.resolve(shortenedJson(readFileSync(0)));
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const finish = (): void => {
      clearTimeout(timer);
      resolve(shortenedJson(Buffer.concat(chunks.splice(0))));
    };
    // A client may write the payload and leave the pipe open.
    const timer = setTimeout(finish, INPUT_DEADLINE_MS);
    process.stdin
      .on('data', (chunk: Buffer) => {
        size += chunk.length;
        timer.refresh();
        if (size > MAX_INPUT_BYTES) reject(new Error("The hook's input is larger than 64 MiB."));
        else if (chunks.push(chunk) === 1 && isWhole(chunk)) finish();
      })
      .on('end', finish)
      .on('error', reject);
  });
}
