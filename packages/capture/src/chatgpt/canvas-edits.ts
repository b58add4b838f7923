import { createContext, Script } from 'node:vm';
import type { JsonObject } from '@zaxy/eventloom';
import { withUnplaced } from '../artifacts/versions.js';
import { textOf } from '../input/values.js';
import { toRegExp, toTemplate } from './python-pattern.js';

const WHOLE_TEXT = /^(?:\(\?[ms]+\))?\^?(?:\.|\[\\s\\S\])[*+]\$?$/;
const MAX_MATCH_MS = 2000;
/** Edits that repeat what they match could double a text again and again. */
const MAX_TEXT_LENGTH = 1 << 20;

/** Applies the edits of one export. A pattern can take for ever, and only a script can be stopped. */
export class CanvasEditor {
  private readonly scope = createContext();
  private readonly script = new Script('pattern.test(text) ? text.replace(pattern, to) : null');
  private hasTimedOut = false;

  apply(text: string, update: JsonObject): string {
    const [pattern = '', replacement = ''] = [textOf(update.pattern), textOf(update.replacement)];
    if (WHOLE_TEXT.test(pattern)) return replacement;
    const edited = this.replace(text, pattern, replacement, update.multiple === true);
    return edited !== null && edited.length <= MAX_TEXT_LENGTH
      ? edited
      : withUnplaced(text, replacement);
  }

  private replace(text: string, pattern: string, by: string, isMultiple: boolean): string | null {
    if (this.hasTimedOut || pattern === '') return null;
    try {
      Object.assign(this.scope, {
        text,
        pattern: toRegExp(pattern, isMultiple),
        to: toTemplate(by),
      });
      return this.script.runInContext(this.scope, { timeout: MAX_MATCH_MS }) as string | null;
    } catch (error) {
      // Otherwise it is syntax that only Python knows. Either way the edit's text is kept.
      this.hasTimedOut = (error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
      return null;
    }
  }
}
