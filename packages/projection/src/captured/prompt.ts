import { elementText, tagRemover } from './elements.js';

/** What a message that a client sent in the human's name turns out to be. */
export interface Prompt {
  kind: 'typed' | 'plan' | 'report' | 'notice';
  /** Without what the client put around it. Empty for a notice. */
  text: string;
  /** Whether the text may begin inside a file or an output that imitates the client's markup. */
  isDoubtful?: true;
}

const NOTICE: Prompt = { kind: 'notice', text: '' };

/** People mark up prompts too, so names such as `<context>` and `<system_prompt>` are not here. */
const WRAPPERS = [
  'system[-_](?:instruction|reminder|notification|notice|warning)s?',
  '(?:ide|local-command)[-_][\\w-]{1,40}|environment_(?:context|details)',
  '(?:task|agent|subagent)[-_]notification|ci-monitor-event',
  '(?:user-prompt-submit|session-start)-hook|hook_(?:prompt|context)',
  '(?:user|skills|plugins|apps|developer)_instructions',
  '(?:teammate|cross-session|agent|peer|channel)[-_]message',
  'turn_aborted|user_shell_command|user_action|app-context|recommended_plugins|collaboration_mode',
  'bash-(?:input|stdout|stderr)',
];
// A tag that is left open in the middle of a line is someone talking about it.
const withoutWrappers = tagRemover(WRAPPERS, undefined, (before) =>
  /(?:^|\n)[ \t]*$/.test(before.slice(-80)),
);
const WRAPPER_END = new RegExp(`</(?:${WRAPPERS.join('|')})>`, 'i');

/** The rest of a message that begins so is the client's too. */
const NOTIFICATION = /^\s*(?:\[SYSTEM NOTIFICATION\b|<task-notification[ >])/;
const CLIENT_TEXT = new RegExp(
  `^(?:${[
    '\\[Request interrupted|Tool loaded\\.$|Caveat: The messages below|/[\\w:-]+$',
    '# AGENTS\\.md instructions|<skill>|<channel source=|<permissions instructions>',
    'This session is being continued from a previous conversation',
    'Stop hook feedback:|The following is the Codex agent history',
    'Another Claude session sent a message|A peer session sent a message',
  ].join('|')})`,
);
const PLAN = /^(?:Implement the following plan|PLEASE IMPLEMENT THIS PLAN):\s*\n/;
const PLAN_FOOTER = '\nIf you need specific details from before exiting plan mode';
const EDITOR_CONTEXT = /^# (?:Context from my IDE setup|Files (?:mentioned|pasted) by the user):/;
const REQUEST_HEADING = /^## My request(?: for Codex)?:/m;

/** A transcript spells a slash command in tags, and a hook as it was typed. */
function slashCommand(text: string): string {
  if (!/^<command-(?:name|message|args)>/.test(text)) return text;
  const words = elementText(text, 'command-args');
  return words ? `${elementText(text, 'command-name') ?? ''} ${words}`.trim() : '';
}

function request(text: string): string {
  const heading = EDITOR_CONTEXT.test(text) ? REQUEST_HEADING.exec(text) : null;
  return heading ? text.slice(heading.index + heading[0].length).trim() : text;
}

function unescaped(text: string): string {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}

/** Quoted text can close the client's element early, or repeat its heading. The real one is then left over. */
function hasMarkupLeft(sent: string, text: string): boolean {
  const followsMarkup = !sent.trimStart().startsWith(text);
  return followsMarkup && (WRAPPER_END.test(text) || REQUEST_HEADING.test(text));
}

export function readPrompt(sent: string): Prompt {
  if (NOTIFICATION.test(sent)) {
    const result = elementText(sent, 'result');
    return result ? { kind: 'report', text: unescaped(result) } : NOTICE;
  }
  const text = request(slashCommand(withoutWrappers(sent).trim()));
  if (!text || CLIENT_TEXT.test(text) || NOTIFICATION.test(text)) return NOTICE;
  if (!PLAN.test(text))
    return { kind: 'typed', text, ...(hasMarkupLeft(sent, text) && { isDoubtful: true }) };
  const [plan = ''] = text.replace(PLAN, '').split(PLAN_FOOTER);
  return { kind: 'plan', text: plan.trim() };
}
