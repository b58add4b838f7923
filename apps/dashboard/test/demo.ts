import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Memory } from '@zaxy/memory';

const said = (role, content) => ['transcript.turn', role, { role, content, source: 'chat' }];
const did = (type, payload) => [type, 'agent', payload];
const ran = (command, code = 0) => did('command.completed', { command, exit_code: code });

export const FIRST = 'Keep carts in process memory';
export const SECOND = 'Keep carts in Redis with a 24 hour expiry';
export const CURRENT = 'Store carts in PostgreSQL, beside orders';

const task = { task_id: 'cart-storage' };

/** An invented bookshop, by the days on which it was worked on. */
const DAYS = {
  '2025-09-02': [
    did('goal.created', { title: 'Launch the shop before the book fair' }),
    did('rule.declared', { rule: 'Prices are whole cents, never floats' }),
    ['user.preference_changed', 'user', { key: 'test_runner', value: 'vitest' }],
    did('task.proposed', {
      ...task,
      summary: 'Keep carts between visits',
      goal: 'Launch the shop before the book fair',
    }),
  ],
  '2025-09-04': [
    said('user', 'What is the simplest place to keep carts for now?'),
    said('assistant', 'A map in the server process. It needs nothing new and is easy to replace.'),
    did('decision.made', { decision: FIRST, rationale: 'Simplest for a prototype' }),
    ran('npm test'),
  ],
  '2025-09-18': [
    said('user', 'Every deploy empties all the carts.'),
    did('decision.made', {
      decision: SECOND,
      rationale: 'Carts must outlive a deploy',
      supersedes: FIRST,
    }),
    ran('npm install ioredis'),
    did('note.added', { key: 'deploys', text: 'Deploys go out from main on weekdays at 10:00' }),
  ],
  '2025-10-07': [
    said('user', 'Customers say that their carts vanished during the weekend sale.'),
    ran('npm run test:load', 1),
    did('issue.diagnosed', {
      issue: 'Carts vanish under load',
      root_cause: 'Redis evicts keys when its memory is full',
      files: ['src/cart/store.ts'],
    }),
  ],
  '2025-10-09': [
    said('user', 'We cannot lose carts again. Where should they be stored?'),
    said(
      'assistant',
      'In PostgreSQL. Nothing is evicted, and a cart becomes an order in one transaction.',
    ),
    did('decision.made', {
      ...task,
      decision: CURRENT,
      rationale: 'Redis evicted carts under load, and checkout needs one transaction',
      supersedes: SECOND,
      files: ['src/cart/store.ts'],
    }),
    did('file.edit.applied', { path: 'src/cart/store.ts' }),
    did('file.edit.applied', { path: 'db/014_carts.sql', operation: 'created' }),
  ],
  '2025-10-10': [
    did('verification.recorded', { ...task, command: 'npm run test:load', outcome: 'passed' }),
  ],
  '2025-10-13': [
    did('task.completed', { ...task, summary: 'Carts survive deploys' }),
    did('task.proposed', { task_id: 'gift-cards', summary: 'Accept gift cards at checkout' }),
    did('handoff.created', { summary: 'Cart storage is done; gift cards are next' }),
  ],
};

/** Writes the bookshop's log into a new workspace under `parent`, and returns its path. */
export async function writeDemo(parent) {
  const workspace = join(parent, 'bookshop');
  mkdirSync(workspace, { recursive: true });
  const memory = new Memory({
    cwd: workspace,
    exactRoot: true,
    env: { PROJECTION_BACKEND: 'builtin' },
  });
  const session = await memory.session();
  for (const [day, events] of Object.entries(DAYS)) {
    for (const [minute, [type, actor, payload]] of events.entries()) {
      const observed_at = `${day}T10:${10 + 7 * minute}:00Z`;
      await session.append({ type, actor, payload: { ...payload, observed_at } });
    }
  }
  await memory.close();
  return workspace;
}
