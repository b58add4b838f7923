// The main job on a small invented story, through the built CLI, in a folder that is then removed.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const CLI = join(import.meta.dirname, '../apps/cli/bin/zaxy.js');
const CHAT = [
  ['2026-01-12T09:00:00Z', 'user', 'Logins are slow. Can we cache sessions somewhere?'],
  [
    '2026-01-12T09:01:00Z',
    'assistant',
    'Yes. A session cache takes the lookup from 80 ms to 2 ms.',
  ],
  [
    '2026-03-02T14:00:00Z',
    'user',
    'Everyone was logged out by the restart: the session cache came back empty.',
  ],
  [
    '2026-03-02T14:02:00Z',
    'assistant',
    'It lives only in memory. A file on disk would survive restarts.',
  ],
];

const scratch = mkdtempSync(join(tmpdir(), 'zaxy-demo-'));
const cwd = join(scratch, 'shop');
// The demo must not write to a memory that this shell's settings point at.
const env = {
  PATH: process.env.PATH,
  SystemRoot: process.env.SystemRoot,
  HOME: scratch,
  PROJECTION_BACKEND: 'builtin',
};

function zaxy(...args) {
  console.log(`$ zaxy ${args.map((arg) => (/[ "]/.test(arg) ? `'${arg}'` : arg)).join(' ')}`);
  const { status } = spawnSync(process.execPath, [CLI, ...args], {
    cwd,
    env,
    stdio: ['ignore', 1, 1],
  });
  if (status !== 0) throw new Error(`zaxy exited with ${status}`);
}

const heading = (text) => console.log(`\n=== ${text}`);
const decide = (payload) => zaxy('memory', 'append', 'decision.made', JSON.stringify(payload));
const QUESTION = 'What do we use for the session cache?';

try {
  mkdirSync(cwd);
  const turns = CHAT.map(([timestamp, role, content]) =>
    JSON.stringify({ role, content, timestamp, conversation: timestamp.slice(0, 10) }),
  );
  writeFileSync(join(cwd, 'chat.jsonl'), turns.join('\n'));

  heading('Remember two conversations, a decision, and its reversal');
  zaxy('import', 'chat.jsonl');
  decide({ decision: 'Use Redis for the session cache', valid_from: '2026-01-12' });
  decide({
    decision: 'Use SQLite for the session cache',
    supersedes: 'Use Redis for the session cache',
    valid_from: '2026-03-02',
  });
  heading('Now: only the decision that holds');
  zaxy('memory', 'checkout', QUESTION);
  heading('As of February: what held then');
  zaxy('memory', 'checkout', QUESTION, '--as-of', '2026-02-01');
  heading('A question that memory cannot answer');
  zaxy('memory', 'checkout', 'Which payment provider did we choose?');
  heading('The history is sealed');
  zaxy('verify');
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
