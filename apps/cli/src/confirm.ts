import { createInterface } from 'node:readline';
import { print, report, say, warn } from './output.js';

/** The end of the input counts as no. */
export async function confirmed(question: string): Promise<boolean> {
  say(`${question} [y/N]`);
  for await (const line of createInterface({ input: process.stdin }))
    return /^y(?:es)?$/i.test(line.trim());
  return false;
}

/** Shows a preview and asks. After a no, the preview is the command's result, and it has failed. */
export async function agreesTo<T extends { warnings: string[] }>(
  flags: { json?: boolean },
  preview: T,
  words: { describe: (preview: T) => string[]; question: string; declined: string },
): Promise<boolean> {
  (flags.json ? say : print)(words.describe(preview).join('\n'));
  warn(...preview.warnings);
  if (await confirmed(words.question)) return true;
  report(flags, preview, () => `${words.declined} Answer y, or add --yes.`);
  process.exitCode = 1;
  return false;
}
