import { stripVTControlCharacters } from 'node:util';
import { tagRemover, unwrappedOutput } from '@zaxy/projection/internal';
import { withoutWrappedBase64 } from '../text/base64.js';
import { cleanText, holdsCheckout } from '../text/clean.js';
import { excerptOf } from '../text/cut.js';

export const WITHHELD = '[contents of an ignored path]';

const withoutReminders = tagRemover(['system-reminder']);
const DIFF_HEADER = /^diff --git "?a\/(.{1,1024}?)"? "?b\//;
const SEARCH_HIT = /^((?:[A-Za-z]:)?[^\s:]{1,512}?)(?::|-\d+-)/;
/** A hit under a line that names its file, as OpenCode, Gemini CLI and `rg --heading` list them. */
const GROUPED_HIT = /^ {0,4}(?:Line |L)?\d{1,9}[:-]/;
const HEADING = /^(?:File: )?(.{1,1024}?):?$/;

/** A search or a diff can show an ignored file that the command never named. */
function withoutIgnoredFiles(text: string, isIgnored: (path: string) => boolean): string {
  let inIgnoredDiff = false;
  let above = '';
  return text
    .split('\n')
    .filter((line) => {
      const diffed = DIFF_HEADER.exec(line)?.[1];
      if (diffed !== undefined) inIgnoredDiff = isIgnored(diffed);
      if (inIgnoredDiff) return diffed !== undefined;
      if (GROUPED_HIT.test(line)) {
        const heading = HEADING.exec(above)?.[1];
        if (heading && isIgnored(heading)) return false;
      } else if (line !== '--') above = line;
      const found = SEARCH_HIT.exec(line)?.[1];
      return found === undefined || !isIgnored(found);
    })
    .join('\n');
}

/** Output without terminal codes, and without what the client put around it. */
export function plainOutput(text: string): string {
  const plain = stripVTControlCharacters(text).replaceAll('\r\n', '\n').replaceAll('\0', '');
  return unwrappedOutput(withoutReminders(plain));
}

/** What is kept of a tool's output. */
export function outputExcerpt(
  text: string,
  size: number,
  isIgnored: (path: string) => boolean,
): string {
  if (holdsCheckout(text)) return '';
  const clean = withoutWrappedBase64(cleanText(plainOutput(text)));
  return excerptOf(withoutIgnoredFiles(clean, isIgnored).trim(), size);
}
