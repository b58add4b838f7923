import { elementText } from './elements.js';

const NEVER_RAN = new RegExp(
  `^(?:<tool_use_error>)?(?:${[
    "The user doesn't want to|Permission to use \\w+ |Permission for this \\w+ (?:was|has been) denied",
    'Claude requested permissions to|This (?:\\w+ )?command (?:contains multiple operations|requires approval)',
    'Blocked: |PreToolUse:\\w+ hook |Hook PreToolUse:|Sibling tool call errored|Cancelled: parallel tool call',
    '(?:exec command |patch )?rejected(?::| by )|exec_command failed for [^]{0,4000}Rejected\\(',
  ].join('|')})`,
);
const BACKGROUND =
  /^Command (?:running in background with ID: |.{0,80}(?:moved to the background \(ID: |backgrounded .{0,20}with ID: ))([\w-]+).*$/m;
/** Whole lines that a client adds to what a tool printed. */
const CLIENT_LINE = new RegExp(
  `^(?:${[
    'Output too large \\(.*|Preview \\(first \\w+\\):|\\[Truncated\\. Full output: .*',
    'Total output lines: \\d+|Warning: truncated output .*|Shell cwd was reset to .*',
    '\\(\\w+ completed with no output\\)|agentId: \\w+ \\(.*',
  ].join('|')})$\\n*`,
  'gm',
);
const CLIENT_TAG = /<\/?(?:persisted-output|tool_use_error)>|<usage>[^<]{0,300}<\/usage>/g;

/** Whether a failed call's result says that the user, a hook or the client kept it from running. */
export function neverRan(result: string): boolean {
  return NEVER_RAN.test(result);
}

/** The id of the background task that a command's result says it became. */
export function backgroundTaskOf(result: string): string | undefined {
  return BACKGROUND.exec(result)?.[1];
}

/** A background task's output comes among fields that describe the task. */
function taskOutput(result: string): string {
  if (!/^<(?:retrieval_)?status>/.test(result)) return result;
  return ['output', 'stdout', 'stderr']
    .flatMap((name) => elementText(result, name) ?? [])
    .join('\n');
}

/** What the tool itself printed. */
export function unwrappedOutput(result: string): string {
  return taskOutput(result)
    .replace(CLIENT_TAG, '')
    .replace(CLIENT_LINE, '')
    .replace(BACKGROUND, '')
    .trim();
}
