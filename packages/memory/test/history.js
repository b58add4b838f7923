import { openWorkspace } from './workspace.js';

export const user = (content, more) => ['transcript.turn', { role: 'user', content, ...more }];
export const agent = (content) => ['transcript.turn', { role: 'assistant', content }];
export const edit = (path, summary) => [
  'file.edit.applied',
  { path, operation: 'modified', summary },
];
export const read = (path, text) => [
  'tool.call.completed',
  { tool_name: 'Read', path, result_summary: text },
];
export const run = (command, output = '', exitCode = 0) => [
  'command.completed',
  { command, exit_code: exitCode, stdout_excerpt: output },
];

const CHORES = ['invoice export', 'logo', 'fake clock', 'thumbnails', 'review bot', 'sitemap'];

/** A memory of these conversations, a day apart, after a few about other things. */
export async function remembering(...conversations) {
  const workspace = await openWorkspace();
  const chores = CHORES.map((chore) => [user(`Tidy the ${chore}`), agent(`Tidied the ${chore}.`)]);
  const drafts = [...chores, ...conversations].flatMap((steps, day) =>
    steps.map(([type, fields], minute) => {
      const time = new Date(Date.UTC(2026, 2, day + 1, 10, minute)).toISOString();
      const payload = { ...fields, conversation: `c${day}`, observed_at: time };
      return { type, actor: fields.role ?? 'assistant', payload };
    }),
  );
  await workspace.session.appendAll(drafts);
  const ask = async (query, options) => {
    const { prompt, quality } = await workspace.session.checkout(query, options);
    const line = (text) => prompt.split('\n').find((each) => each.includes(text));
    return { prompt, quality, line, isSure: quality.answerability === 'answer_from_memory' };
  };
  return { ...workspace, ask };
}
