import { isObject, type Json } from '@zaxy/eventloom';
import type { HookDialect } from '../hooks/contract.js';
import { contentText, numberOf, objectOf, textOf } from '../input/values.js';
import { promptText } from './text.js';
import { claudeCall, claudeResult } from './tools.js';
import { CLAUDE_CODE } from './transcript.js';

/** A hook gets each tool's own result object, not the text that the model saw. */
function responseText(response: Json | undefined): string {
  if (!isObject(response)) return contentText(response);
  const { content, result, file, filenames, results } = response;
  const fields = [content, result, objectOf(file).content, filenames, results, response];
  const text = fields.map(contentText).find(Boolean);
  return text ?? (file || filenames ? '' : JSON.stringify(response));
}

export const claudeHooks: HookDialect = {
  source: CLAUDE_CODE,
  promptText,
  sizeOf: (text) => text.length,
  toolDrafts({ id, name, payload, calls, origin }) {
    const failed = payload.hook_event_name === 'PostToolUseFailure';
    const text = failed ? (textOf(payload.error) ?? '') : responseText(payload.tool_response);
    const result = claudeResult(text, failed, payload.tool_response);
    if (!result || payload.is_interrupt === true) return { drafts: [] };
    const call = claudeCall(calls, name, objectOf(payload.tool_input));
    const durationMs = numberOf(payload.duration_ms);
    return { drafts: calls.drafts(origin, id, call, { ...result, durationMs }) };
  },
};
