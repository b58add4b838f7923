import { isObject, type Json, type JsonObject } from '@zaxy/eventloom';
import { elementText } from './elements.js';

/** What a client's tool is for, where that changes how its call is remembered. */
export type ToolKind = 'bookkeeping' | 'menu' | 'plan' | 'agent' | 'task-output';

const KINDS: [ToolKind, RegExp][] = [
  ['menu', /(?:^|__)(?:AskUserQuestion|request_user_input)$/],
  ['plan', /(?:^|__)(?:ExitPlanMode|exit_plan_mode)$/],
  ['agent', /^(?:Agent|Task)$/],
  ['task-output', /^(?:TaskOutput|AgentOutputTool|BashOutput)$/],
  [
    'bookkeeping',
    /^(?:Todo(?:Write|Read)|Task(?:Create|Update|List|Get|Stop)|Kill(?:Shell|Bash))$/,
  ],
  ['bookkeeping', /^(?:ToolSearch|Skill|SlashCommand|EnterPlanMode|ScheduleWakeup|Monitor)$/],
  ['bookkeeping', /^(?:Workflow|SendMessage|Team(?:Create|Delete)|ListAgents)$/],
  ['bookkeeping', /^(?:update_plan|tool_search|write_stdin|wait|send_input|send_message)$/],
  ['bookkeeping', /^(?:collaboration)?(?:(?:spawn|wait|close|resume)_agent|list_agents)$/],
];
const LAUNCHED = /^(?:Async agent launched|Spawned successfully|\{"isAsync":true)/;
const PRINTED = /<(?:output|stdout|stderr)>/;
const ANSWERED = /^(?:User has answered your questions?|Your questions have been answered): /;
const ANSWERED_END = /\.? You can now continue with [^\n]{0,60}$/;

export function toolKindOf(name: string): ToolKind | undefined {
  return KINDS.find(([, names]) => names.test(name))?.[0];
}

/** What a subagent reported, in a tool's result. Empty when it says only that one is at work. */
export function reportIn(kind: ToolKind | undefined, result: string): string | undefined {
  if (kind === 'agent') return LAUNCHED.test(result) ? '' : result;
  if (kind !== 'task-output') return undefined;
  const isAgent = /^local_(?:agent|workflow)$/.test(elementText(result, 'task_type') ?? '');
  if (!isAgent)
    return /^<(?:retrieval_)?status>/.test(result) && !PRINTED.test(result) ? '' : undefined;
  return elementText(result, 'status') === 'completed' ? (elementText(result, 'output') ?? '') : '';
}

const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
const said = (value: Json | undefined): string => (typeof value === 'string' ? value.trim() : '');

function optionText(option: Json): string {
  if (!isObject(option)) return said(option).replace(/^…$/, '');
  const [label, description] = [said(option.label), said(option.description)];
  return description ? `${label} (${description})` : label;
}

/** Claude Code keys the answers by each question's text, and Codex by its id. */
function keyedAnswers(questions: JsonObject[], result: string): string[] {
  try {
    const { answers, annotations } = JSON.parse(result) as JsonObject;
    return questions.map(({ id, question }) => {
      const given = isObject(answers) ? (answers[said(id)] ?? answers[said(question)]) : undefined;
      const remarks = isObject(annotations) ? annotations[said(question)] : undefined;
      const choices = isObject(given) ? listOf(given.answers) : [given];
      const words = [...choices, isObject(remarks) ? remarks.notes : ''].map(said);
      return [...new Set(words)].filter(Boolean).join(', ');
    });
  } catch {
    return [];
  }
}

function pairsOf(questions: JsonObject[], result: string): string {
  if (ANSWERED.test(result)) return result.replace(ANSWERED, '').replace(ANSWERED_END, '');
  const answers = result.startsWith('User responses:')
    ? result.split(/\n\d+\. /).slice(1)
    : keyedAnswers(questions, result);
  return answers
    .flatMap((answer, at) =>
      answer ? `"${said(questions[at]?.question)}"="${answer.trim()}"` : [],
    )
    .join(', ');
}

/** `"question"="answer"` for each question of a menu, then its options. Empty if none was answered. */
export function menuAnswer(input: JsonObject, result: string): string {
  const questions = listOf(input.questions).filter(isObject);
  const pairs = pairsOf(questions, result.trim());
  const offered = questions
    .map(({ options }) => listOf(options).map(optionText).filter(Boolean).join('; '))
    .filter(Boolean);
  return pairs && [pairs, ...offered.map((options) => `Options: ${options}`)].join('\n\n');
}

/** The plan in the result that approves it, which has the user's edits. */
export function approvedPlan(result: string): string | undefined {
  const heading = /^## Approved Plan.*:\n/m.exec(result);
  return heading ? result.slice(heading.index + heading[0].length).trim() : undefined;
}
