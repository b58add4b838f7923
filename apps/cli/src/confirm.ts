import { createInterface } from 'node:readline';
import { say } from './output.js';

/** The end of the input counts as no. */
export async function confirmed(question: string): Promise<boolean> {
  say(`${question} [y/N]`);
  for await (const line of createInterface({ input: process.stdin }))
    return /^y(?:es)?$/i.test(line.trim());
  return false;
}
