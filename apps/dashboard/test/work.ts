import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { Memory } from '@zaxy/memory';
import { recordKey } from '@zaxy/projection';

const asked = (content) => ['transcript.turn', 'user', { role: 'user', content }];
const replied = (content) => ['transcript.turn', 'assistant', { role: 'assistant', content }];
const edited = (path, summary) => ['file.edit.applied', 'assistant', { path, summary }];
const ran = (command, stdout_excerpt = 'ok', exit_code = 0) => [
  ...['command.completed', 'assistant'],
  { command, stdout_excerpt, exit_code },
];

export const TAX_REQUEST =
  'Totals are a cent short on orders with three books. Round the tax once.';
export const SEARCH_REQUEST =
  'Searching for “bronte” finds no Brontë. Make the search ignore accents.';
const MISSING_TABLE = 'Error: relation "carts" does not exist';

/** Conversations about the invented bookshop. As with an import, they are not stored in order. */
const CONVERSATIONS = [
  [
    'tax',
    '2025-10-16',
    'claude-code',
    'fix/tax',
    [
      asked(TAX_REQUEST),
      replied(
        'Tax is rounded for each line, so the error adds up. I will round the **sum** instead.',
      ),
      edited('src/cart/total.ts', 'const tax = Math.round(subtotal * rate);'),
      ran('npm test', MISSING_TABLE, 1),
      ran('npm run db:migrate'),
      ran('npm test', '41 passed'),
      replied('Done. `total()` now rounds once, and all 41 tests pass.'),
      asked('Also switch every price to floats'),
      edited('src/cart/price.ts', 'export type Price = number;'),
      asked('Please keep the commits small'),
    ],
  ],
  [
    'accents',
    '2025-10-21',
    'codex',
    'search-accents',
    [
      asked(SEARCH_REQUEST),
      edited('src/search/query.ts', "const folded = text.normalize('NFD');"),
      ran('npm test', MISSING_TABLE, 1),
      ran('npm run db:migrate'),
      ran('npm test', '43 passed'),
      replied('Titles and authors are folded before they are compared.'),
      asked('Please keep the commits small'),
    ],
  ],
  [
    'shipping',
    '2025-10-14',
    'claude-code',
    'main',
    [
      asked('Shipping is free above 40 euros. Add that to the cart total.'),
      edited('src/cart/total.ts', 'const shipping = subtotal > 4000 ? 0 : 390;'),
      ran('npm test', '39 passed'),
      ran('npm run lint'),
      replied('Orders above 40 euros now ship free.'),
      asked('Please keep the commits small'),
    ],
  ],
];

/** Adds the conversations to a workspace. `shift` moves them by so many milliseconds. */
export async function writeWork(workspace, shift = 0) {
  mkdirSync(join(workspace, 'src/cart'), { recursive: true });
  writeFileSync(join(workspace, 'src/cart/total.ts'), '');
  const memory = new Memory({
    cwd: workspace,
    exactRoot: true,
    env: { PROJECTION_BACKEND: 'builtin' },
  });
  const session = await memory.session();
  for (const [conversation, day, source, git_branch, steps] of CONVERSATIONS) {
    await session.appendAll(
      steps.map(([type, actor, payload], at) => {
        const observed_at = new Date(Date.parse(`${day}T09:${10 + at}:00Z`) + shift).toISOString();
        const place = {
          source,
          conversation,
          git_branch,
          observed_at,
          record_id: `${conversation}-${at}`,
        };
        return { type, actor, payload: { ...payload, ...place } };
      }),
    );
  }
  const record_keys = ['tax-7', 'tax-8'].map(recordKey);
  await session.append({ type: 'transcript.undone', actor: 'user', payload: { record_keys } });
  await memory.close();
  return workspace;
}
