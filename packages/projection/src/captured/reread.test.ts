import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { extract } from '../index.js';
import { readPrompt } from './prompt.js';

const read = (type, fields) =>
  extract({ seq: 2, thread: 's', actor: 'a', type, payload: { source: 'claude-code', ...fields } });
const said = (content, more) => read('transcript.turn', { role: 'user', content, ...more }).passage;
const called = (tool_name, input, result_summary, status = 'ok') =>
  read('tool.call.completed', { tool_name, arguments_redacted: input, result_summary, status });
const ran = (command, stdout_excerpt, exit_code = 0) =>
  read('command.completed', {
    command,
    stdout_excerpt,
    exit_code,
    outcome: exit_code ? 'failed' : 'passed',
  });

describe('a stored turn', () => {
  it('loses what a wrapper put around it', () => {
    const content = '<system_instruction>\nWork in /x.\n</system_instruction>\n\nAdd a flag';
    expect(said(content)).toMatchObject({ role: 'user', text: 'Add a flag' });
    expect(said(content, { source: 'chat' }).text).toBe(content);
  });

  it.each([
    '<system-instruction>Name the branch</system-instruction>',
    '[SYSTEM NOTIFICATION - NOT USER INPUT]\nA task ended.',
    '<cross-session-message from="b">merged</cross-session-message>',
    'The following is the Codex agent history added since your last review',
  ])('has no passage for %j', (content) => expect(said(content)).toBeUndefined());

  it.each([
    'Why is <task-notification> stored? It should not be.',
    '<error_message>no route</error_message> what now?',
    'Strip `<system-reminder>` and `</system-reminder>`',
  ])('keeps %j', (content) => expect(said(content).text).toBe(content));

  it("is the agent's when it is a plan or a report", () => {
    const plan =
      'Implement the following plan:\n\n# Split\n\nIf you need specific details from before exiting plan mode, read x';
    expect(said(plan)).toMatchObject({ role: 'assistant', form: 'plan', text: '# Split' });
    const report = said('{"findings":[{"title":"Leak"}]}', {
      role: 'assistant',
      speaker: 'subagent',
    });
    expect(report).toEqual({ role: 'assistant', form: 'report', text: 'findings: title: Leak' });
  });

  it('yields only words that were sent', () => {
    const pieces = [
      '<system-reminder>',
      '</system-reminder>',
      '<ide_x a>',
      'heron',
      '\n',
      '`',
      '<',
    ];
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...pieces)), (parts) => {
        const count = (text) => text.split('heron').length;
        const sent = parts.join('');
        expect(count(readPrompt(sent).text)).toBeLessThanOrEqual(count(sent));
        expect(readPrompt(`ibis ${sent}`).text).toMatch(/^ibis/);
      }),
      { seed: 12 },
    );
  });
});

describe('a stored call', () => {
  it("is the user's turn when it answers a menu", () => {
    const input = { questions: [{ question: 'Which?', options: ['…', '…'] }] };
    const result = `User has answered your questions: "Which?"="Redis". You can now continue with the user's answers in mind.`;
    const answer = { role: 'user', form: 'answer', text: '"Which?"="Redis"' };
    expect(called('AskUserQuestion', input, result).passage).toEqual(answer);
    expect(called('mcp__app__AskUserQuestion', input, 'User responses:\n1. Redis').passage).toEqual(
      answer,
    );
  });

  it('is a plan, from the parts that were kept', () => {
    const result = 'User has approved your plan.\n## Approved Plan:\nFir\n…\nLast';
    expect(called('ExitPlanMode', { plan: 'First' }, result).passage).toMatchObject({
      form: 'plan',
      text: 'First\n…\nLast',
    });
  });

  it('is a report, unless it is bookkeeping', () => {
    expect(called('Agent', {}, 'It leaks.\nagentId: a1 (for resuming)').passage).toEqual({
      role: 'tool',
      form: 'report',
      text: 'Agent (ok) — It leaks.',
    });
    expect(called('Agent', {}, 'Async agent launched successfully.').passage).toBeUndefined();
    expect(called('TaskUpdate', {}, 'Updated task #1 status').passage).toBeUndefined();
    expect(called('exec', {}, 'Script completed\nOutput:').passage).toBeUndefined();
  });
});

it.each([
  [
    ran('go test | tail', 'FAIL\nShell cwd was reset to /x'),
    'failed',
    '$ go test | tail (failed) — FAIL',
  ],
  [ran('make', 'no rule', 2), 'failed', '$ make (failed, exit 2) — no rule'],
  [ran('a <<E\nb\nE', ''), 'passed', '$ a <<E\nb\nE (passed)'],
  [ran('rg heron', ''), 'no_match', '$ rg heron (no match)'],
  [ran('rm x', 'Blocked: no', 1), 'denied', '$ rm x (denied) — Blocked: no'],
  [called('Bash', { command: 'serve' }, ''), 'unknown', '$ serve (outcome unknown)'],
  [read('command.completed', { command: 'rg a', exit_code: 0 }), 'passed', '$ rg a (passed)'],
])('corrects the outcome of stored command %#', ({ assertion, passage }, outcome, text) => {
  expect([assertion.properties.outcome, passage.text]).toEqual([outcome, text]);
});
