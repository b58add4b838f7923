import { isObject, type Json } from '@zaxy/eventloom';
import { reportDrafts, reportId } from '../../events/turn.js';
import { contentText, numberOf, objectOf, objectsOf, textOf } from '../../input/values.js';
import type { HookDialect } from '../dialect.js';
import { endedCommandIn } from './background.js';
import { scriptedBy } from './entrypoint.js';
import { claudeCall, claudeResult } from './tools.js';
import { CLAUDE_CODE } from './transcript.js';

function printed(response: Json): string {
  try {
    return JSON.stringify(response);
  } catch (error) {
    // Nested too deep to print. The call is recorded all the same.
    if (error instanceof RangeError) return '…';
    throw error;
  }
}

/** A hook gets each tool's own result object, not the text that the model saw. */
function responseText(response: Json | undefined): string {
  if (!isObject(response)) return contentText(response);
  const { content, result, file, filenames, results, task } = response;
  if (isObject(task)) {
    const { task_type, status, output } = task;
    return Object.entries({ retrieval_status: 'success', task_type, status, output })
      .map(([name, value]) => (textOf(value) ? `<${name}>${contentText(value)}</${name}>` : ''))
      .join('\n');
  }
  const fields = [content, result, objectOf(file).content, filenames, results, response];
  const text = fields.map(contentText).find(Boolean);
  return text ?? (file || filenames ? '' : printed(response));
}

export const claudeHooks: HookDialect = {
  source: CLAUDE_CODE,
  scriptedBy: (env) => scriptedBy(env.CLAUDE_CODE_ENTRYPOINT),
  reportDrafts(payload, origin) {
    const [agent, text] = [
      textOf(payload.agent_id),
      textOf(payload.last_assistant_message)?.trim(),
    ];
    // One in the foreground answers in its call's result. Compaction fires this event too.
    const isInBackground = objectsOf(payload.background_tasks).some(({ id }) => id === agent);
    if (!agent || !text || !isInBackground) return [];
    return reportDrafts(origin, { id: reportId(origin, agent, text), text });
  },
  toolDrafts({ id, name, payload, calls, origin }) {
    const failed = payload.hook_event_name === 'PostToolUseFailure';
    const text = failed ? (textOf(payload.error) ?? '') : responseText(payload.tool_response);
    const result = claudeResult(text, failed, payload.tool_response);
    const call = claudeCall(calls, name, objectOf(payload.tool_input));
    // Only the transcript tells a refusal from an interruption, and which command a task was.
    if (payload.is_interrupt === true || endedCommandIn(call, text)) return { drafts: [] };
    const durationMs = numberOf(payload.duration_ms);
    return { drafts: calls.drafts(origin, id, call, { ...result, durationMs }) };
  },
};
