// The project that every client works on, and what happens in it.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';

export const RULE = 'keep every amount in whole cents';
export const FIRST_PROMPT = `Remember: ${RULE}\n\nNow get the basket check to pass.`;
export const FIRST_REPLY = 'The basket total subtracted the postage. It adds it now.';
export const SECOND_PROMPT = 'Please see whether we are ready to ship.';
export const SECOND_REPLY = 'Not yet, one thing is broken.';
export const CHECK = 'node check.js';
export const ERROR = 'RangeError: the basket total is below its cheapest item';

const [WRONG, RIGHT] = ['goods - postage', 'goods + postage'];

export function breakProject(stage) {
  stage.write(join(stage.project, 'total.js'), `module.exports = (goods, postage) => ${WRONG};\n`);
}

export async function makeProject(stage) {
  breakProject(stage);
  stage.write(
    join(stage.project, 'check.js'),
    `if (require('./total.js')(5, 2) === 7) console.log('basket ok');
else { console.error('${ERROR}'); process.exitCode = 3; }\n`,
  );
  await stage.run(['git', 'init', '-q', '-b', 'main']);
}

export function firstSteps({ driver, project }) {
  return [
    { text: 'I will run the check first.', call: driver.shell(CHECK) },
    ...driver.edit(join(project, 'total.js'), WRONG, RIGHT).map((call) => ({ call })),
    { call: driver.shell(CHECK) },
    { text: FIRST_REPLY },
  ];
}

export function secondSteps({ driver }) {
  return [{ call: driver.shell(CHECK) }, { text: SECOND_REPLY }];
}

/** What Zaxy put before the model in a request. Gemini CLI escapes the tags. */
export function injected({ words }) {
  const blocks = words.matchAll(/(?:<|&lt;)zaxy-memory(?:>|&gt;)([^]*?)(?:<|&lt;)\/zaxy-memory/g);
  return Array.from(blocks, ([, text]) => text);
}

/** The work in the log, in short. Reading a file, and what the agent says on the way, are left out. */
export function workIn(events) {
  return events.flatMap(({ type, actor, payload }) => {
    if (type === 'rule.declared') return `${actor} rule: ${payload.rule}`;
    if (type === 'file.edit.applied') return `edit: ${payload.path}`;
    if (type === 'command.completed')
      return `${payload.outcome} ${payload.exit_code}: ${payload.command}`;
    const isAside = payload.content === 'I will run the check first.';
    return type === 'transcript.turn' && !isAside ? `${actor}: ${payload.content}` : [];
  });
}

export const FIRST_WORK = [
  `user rule: ${RULE}`,
  'user: Now get the basket check to pass.',
  `failed 3: ${CHECK}`,
  'edit: total.js',
  `passed 0: ${CHECK}`,
  `assistant: ${FIRST_REPLY}`,
];
export const SECOND_WORK = [
  `user: ${SECOND_PROMPT}`,
  `failed 3: ${CHECK}`,
  `assistant: ${SECOND_REPLY}`,
];

/** Has the two conversations, and checks what the second was told. */
export async function tellStory(stage) {
  await stage.converse(FIRST_PROMPT, firstSteps(stage));
  assert.deepEqual(workIn(stage.events()), FIRST_WORK);

  breakProject(stage);
  const { requests } = await stage.converse(SECOND_PROMPT, secondSteps(stage));
  const [atStart, atEnd] = [injected(requests[0]), injected(requests.at(-1))];
  const briefings = atStart.filter((text) => text.includes(RULE));
  assert.equal(briefings.length, 1, `One briefing must have the rule:\n${atStart.join('\n')}`);
  const afterError = atEnd.filter((text) => !atStart.includes(text));
  assert.equal(afterError.length, 1, `The error must bring one hint:\n${atEnd.join('\n')}`);
  assert.match(afterError[0], /total\.js/);
  assert.deepEqual(workIn(stage.events()), [...FIRST_WORK, ...SECOND_WORK]);
}

export function forgetAll(stage) {
  for (const folder of ['.eventloom', '.git/zaxy'])
    rmSync(join(stage.project, folder), { recursive: true, force: true });
}
