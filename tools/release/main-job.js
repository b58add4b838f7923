// What a user does first, on an installed Zaxy. Any warning fails it.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cliJson, connectMcp, runCli, spawnCli } from '../testing/cli.js';

const QUESTION = 'What do we use for the session cache?';
const [REDIS, SQLITE] = ['Redis', 'SQLite'].map((name) => `Use ${name} for the session cache`);
const SERVER_TRIES = 30;
const TURN = { role: 'user', content: 'The restart emptied the session cache.' };

/** Runs `zaxy … --json`, which must succeed and warn of nothing. */
async function cleanJson(args, where) {
  const { code, stdout, stderr } = await runCli([...args, '--json'], where);
  assert.equal(code, 0, `zaxy ${args.join(' ')}: ${stderr}${stdout}`);
  assert.doesNotMatch(stderr, /warning|error/i);
  const result = JSON.parse(stdout);
  assert.deepEqual(result.warnings ?? [], []);
  return result;
}

/** A database server that has just started may miss a checkout's deadline, so it is asked again. */
async function cleanCheckout(ask, { env }) {
  let tries = env?.PROJECTION_BACKEND ? SERVER_TRIES : 1;
  let result = await ask();
  while (--tries > 0 && result.warnings.join().includes('busy')) result = await ask();
  assert.deepEqual(result.warnings, []);
  return result;
}

async function answerFromTranscripts(folder, where) {
  await cleanJson(['import', folder], where);
  const question = 'Which flags did we add to the explain command?';
  const { prompt, evidence } = await cleanCheckout(
    () => cliJson(['memory', 'checkout', question], where),
    where,
  );
  assert.match(prompt, /--checkpoint/);
  await cleanJson(['memory', 'show', evidence[0].citation], where);
}

async function reverseOverMcp(where) {
  const { call, close } = await connectMcp(where);
  try {
    const payload = { decision: SQLITE, supersedes: REDIS };
    await call('memory_append', { event_type: 'decision.made', actor: 'assistant', payload });
    const checkout = (more) =>
      cleanCheckout(() => call('memory_checkout', { query: QUESTION, ...more }), where);
    const now = await checkout();
    assert.match(now.prompt, /^(?![^]*Use Redis)[^]*Use SQLite[^]*restart emptied/);
    const then = await checkout({ temporal_filter: '2025-06-01' });
    assert.match(then.prompt, /^(?![^]*Use SQLite)[^]*Use Redis/);
  } finally {
    await close();
  }
}

/** Plays the agent: runs the start hook that `init` wrote. `doctor` then starts its MCP entry. */
async function connectAgent(where) {
  const { cwd } = where;
  await cleanJson(['init', '--preset', 'local-claude', '--hook-scope', 'local'], where);
  const { hooks } = JSON.parse(readFileSync(join(cwd, '.claude/settings.local.json'), 'utf8'));
  const [{ command, args }] = hooks.SessionStart[0].hooks;
  const { stdout, stderr } = spawnSync(command, args ?? [], {
    cwd,
    env: { ...process.env, ...where.env },
    shell: !args,
    input: JSON.stringify({ session_id: 'a', cwd, hook_event_name: 'SessionStart' }),
    encoding: 'utf8',
  });
  assert.equal(stderr, '');
  assert.match(stdout, /Use SQLite/);
  await cleanJson(['doctor'], where);
}

async function openDashboard(where) {
  const child = spawnCli(['dashboard', '--port', '0', '--json'], where);
  const closed = once(child, 'close');
  try {
    const [printed] = await Promise.race([once(child.stdout, 'data'), closed]);
    const page = await fetch(new URL('/main.js', JSON.parse(printed).url));
    assert.equal(page.status, 200);
    await page.text();
  } finally {
    child.kill();
    await closed;
  }
}

/** `where` is `{ bin, cwd, env }`, and `backend` the store that must be the one in use. */
export async function mainJob(where, { backend, transcripts }) {
  const decision = JSON.stringify({ decision: REDIS, valid_from: '2025-01-01' });
  await cleanJson(['memory', 'append', 'decision.made', decision], where);
  writeFileSync(join(where.cwd, 'chat.jsonl'), JSON.stringify(TURN));
  await cleanJson(['import', 'chat.jsonl'], where);
  await reverseOverMcp(where);
  if (transcripts) await answerFromTranscripts(transcripts, where);

  const { graph } = await cleanJson(['reproject'], where);
  assert.deepEqual([graph.backend, graph.available, graph.lag], [backend, true, 0]);
  assert.ok(graph.facts >= 2);
  assert.equal((await cleanJson(['verify'], where)).ok, true);
  await connectAgent(where);
  await openDashboard(where);
}
