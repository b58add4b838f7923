import { join } from 'node:path';
import type { ConfigFile } from '@zaxy/capture';
import { additionFile, clientOf, type ClientId } from '@zaxy/capture/internal';
import { stateFolderOf, type Settings } from '@zaxy/workspace';
import { hostOf } from '../base/host.js';
import type { Plan } from './plan.js';

const PURPOSE = 'allows the tools that only read or append';

type Scope = ConfigFile['scope'];

export const refusalPath = (root: string): string => join(stateFolderOf(root), 'no-allow-tools');

/** Whether to allow them. A refusal is remembered, so that a later `init` respects it. */
export async function isAllowing(
  plan: Plan,
  { root }: Settings,
  stated?: boolean,
): Promise<boolean> {
  const path = refusalPath(root);
  if (stated !== undefined)
    await plan.edit(path, 'remembers --no-allow-tools', () => (stated ? undefined : '\n'));
  return plan.textOf(path) === undefined;
}

/** Lets each client call the harmless tools without asking. Returns a remark, if that is news. */
export async function allowTools(
  plan: Plan,
  settings: Settings,
  scopes: ReadonlyMap<ClientId, Scope>,
): Promise<string | undefined> {
  const titles: string[] = [];
  for (const [client, scope] of scopes) {
    const addition = clientOf(client).allowance?.(hostOf(settings), scope);
    const file = addition && additionFile(addition);
    if (file && (await plan.edit(file.path, PURPOSE, (text) => file.add(text))))
      titles.push(clientOf(client).title);
  }
  if (titles.length === 0) return undefined;
  return `${titles.join(' and ')} may call Zaxy's tools that only read or append without asking you, but not memory_forget or memory_invalidate. --no-allow-tools leaves that out.`;
}

export async function disallowTools(
  plan: Plan,
  settings: Settings,
  client: ClientId,
  scope: Scope,
): Promise<void> {
  const addition = clientOf(client).allowance?.(hostOf(settings), scope);
  // A client with only the user's file gives that for any scope.
  if (!addition || ('scope' in addition ? addition.scope : 'user') !== scope) return;
  await plan.removeFrom(additionFile(addition), PURPOSE);
}
