import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { FileLog } from '@zaxy/eventloom';
import { queryTerms } from '@zaxy/text';
import { connectMcp, MODERN } from '../testing/cli.js';
import { factDrafts, writeChat } from './corpus.js';
import { fts5Search } from './fts5.js';
import { connectServerMemory } from './server-memory.js';
import { race, runNode, timed } from './timing.js';

const SESSION = 'bench-default';
const APPENDS = 100;
const STARTS = 21;
const FACTS_PER_APPEND = 1000;

/** A new project on one backend, and ways to use it. Its hooks are the commands that `init` wrote. */
async function workspace({ scratch, bin }, name, backend) {
  const cwd = join(scratch, `${name}-${backend}`);
  mkdirSync(cwd);
  const where = { cwd, bin, env: { PROJECTION_BACKEND: backend, EVENTLOOM_THREAD: SESSION } };
  const zaxy = (args, input) => runNode([bin, ...args], { ...where, input });
  const addFacts = async (drafts) => {
    const log = new FileLog(join(cwd, '.eventloom'), SESSION);
    for (let at = 0; at < drafts.length; at += FACTS_PER_APPEND)
      await log.append(drafts.slice(at, at + FACTS_PER_APPEND));
    await zaxy(['reproject']);
  };
  execFileSync('git', ['init', '-q'], { cwd });
  await zaxy(['init', '--preset', 'local-claude']);
  const { hooks } = JSON.parse(readFileSync(join(scratch, '.claude/settings.json'), 'utf8'));
  const hook = (event, fields) => {
    const [, ...args] = hooks[event][0].hooks[0].command.split(' ');
    const input = JSON.stringify({ hook_event_name: event, session_id: 'c', cwd, ...fields });
    return runNode(args, { ...where, input });
  };
  return { cwd, zaxy, addFacts, hook, connect: (revision) => connectMcp({ ...where, revision }) };
}

const append = (server, { type, actor, payload }) =>
  server.call('memory_append', { event_type: type, actor, payload });

async function checkout(server, query) {
  const { warnings } = await server.call('memory_checkout', { query });
  if (warnings.length > 0) throw new Error(`A checkout was degraded: ${warnings[0]}`);
}

async function listTools(connect) {
  const server = await connect();
  await server.client.listTools();
  return server;
}

/** Spawn to `tools/list`. Closing is not timed. */
async function raceStarts(connectors) {
  const open = [];
  const closeAll = () => Promise.all(open.splice(0).map((server) => server.close()));
  const contestant = (connect) => ({
    before: closeAll,
    run: async () => open.push(await listTools(connect)),
  });
  const entries = Object.entries(connectors).map(([name, connect]) => [name, contestant(connect)]);
  return race(Array.from({ length: STARTS }), Object.fromEntries(entries)).finally(closeAll);
}

const residentMegabytes = (pid) =>
  Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;

/** Appends and queries on 10,000 facts, beside the reference memory server. */
export async function measureFacts(setup, backend) {
  const { corpus, peers, scratch } = setup;
  const place = await workspace(setup, 'facts', backend);
  const drafts = factDrafts(corpus, 1);
  await place.addFacts(drafts);
  const [ours, theirs] = [
    await place.connect(),
    await connectServerMemory(peers, join(scratch, `${backend}.jsonl`)),
  ];
  await theirs.add(drafts);

  // The peer matches one substring, so both get a single word that few facts hold.
  const words = drafts.slice(0, APPENDS).map(({ payload }) =>
    JSON.stringify(Object.values(payload))
      .match(/[a-z]+/gi)
      .reduce((a, b) => (b.length > a.length ? b : a)),
  );
  const queries = { zaxy: (query) => ours.call('memory_query', { query }), peer: theirs.search };
  const appends = { zaxy: (draft) => append(ours, draft), peer: (draft) => theirs.add([draft]) };
  await race(words.slice(-20), queries);
  const result = {
    query: await race(words, queries),
    append: await race(factDrafts(corpus, APPENDS / drafts.length, 3), appends),
  };
  await Promise.all([ours.close(), theirs.close()]);
  return result;
}

async function measureServer(setup, place, peer) {
  const { questions } = setup.corpus;
  const [server, writer] = [await place.connect(), await place.connect()];
  const run = (question) => checkout(server, question);
  // Other words than those timed, so that no cache holds an answer.
  await race(
    factDrafts(setup.corpus, 0.01, 4).map(({ payload }) => Object.values(payload)[1]),
    { run, ...peer },
  );
  const warm = await race(questions, { zaxy: run, ...peer });
  const fresh = factDrafts(setup.corpus, 0.1, 5);
  const afterAppend = await race(questions, {
    zaxy: { before: () => append(writer, fresh.pop()), run },
  });
  await writer.close();
  const appended = await race(fresh.slice(0, APPENDS), { zaxy: (draft) => append(server, draft) });
  const megabytes = residentMegabytes(server.pid);

  const bare = () => runNode(['-e', '0'], {});
  const starts = questions.slice(0, STARTS);
  const hooks = await race(starts, {
    bare,
    recording: (question) =>
      place.hook('PostToolUse', {
        tool_name: 'Bash',
        tool_use_id: question,
        tool_input: { command: 'ls' },
        tool_response: { stdout: 'a' },
      }),
    failure: (question) =>
      place.hook('PostToolUseFailure', {
        tool_name: 'Bash',
        tool_use_id: `failed ${question}`,
        tool_input: { command: 'npm test' },
        error: `Exit code 1\nError: ${question}`,
      }),
    start: () => place.hook('SessionStart', { source: 'startup' }),
    prompt: (prompt) => place.hook('UserPromptSubmit', { prompt }),
  });
  await run(questions[0]);
  await server.close();
  const cold = await race(starts, {
    bare,
    zaxy: (question) => place.zaxy(['memory', 'checkout', question]),
  });
  return { warm, afterAppend: afterAppend.zaxy, append: appended.zaxy, megabytes, hooks, cold };
}

/** Everything that depends on the size of the history, for each backend. */
export async function measureScale(setup, scale, backends) {
  const { corpus, peers, scratch } = setup;
  const [chat, database] = [
    join(scratch, `chat-${scale}.jsonl`),
    join(scratch, `fts5-${scale}.db`),
  ];
  const turns = writeChat(corpus, scale, chat);
  const fts5BuildMs = await timed(() =>
    runNode([join(import.meta.dirname, 'fts5.js'), peers, chat, database], {}),
  );
  const fts5 = fts5Search(peers, database, (word) => queryTerms(word).length > 0);

  const results = {};
  for (const backend of backends) {
    console.error(`Measuring ${turns.toLocaleString('en-US')} turns on ${backend}`);
    const place = await workspace(setup, scale, backend);
    const importMs = await timed(() => place.zaxy(['import', chat]));
    await place.addFacts(factDrafts(corpus, scale));
    const verifyMs = await timed(() => place.zaxy(['verify']));
    const start = await raceStarts({
      zaxy: place.connect,
      peer: () => connectServerMemory(peers, join(scratch, 'empty.jsonl')),
      // The second SDK's client starts each server twice: once only to ask for its revisions.
      modern: () => place.connect(MODERN),
      probedPeer: () => connectServerMemory(peers, join(scratch, 'empty.jsonl'), 'auto'),
    });
    // At a million turns FTS5 takes minutes, and only the plot needs it.
    const peer = scale <= 1 || backend === backends[0] ? { fts5 } : {};
    results[backend] = { importMs, verifyMs, start, ...(await measureServer(setup, place, peer)) };
    rmSync(place.cwd, { recursive: true });
  }
  rmSync(chat);
  return { scale, turns, fts5BuildMs, backends: results };
}
