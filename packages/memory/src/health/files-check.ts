import { accessSync, constants, lstatSync, readdirSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { tryFolder, tryWriting } from '@zaxy/agents';
import { systemCodeOf } from '@zaxy/eventloom';
import { realPath, stateFolderOf, type Finding, type Settings } from '@zaxy/workspace';
import type { Check } from './check.js';

const { R_OK, W_OK, X_OK } = constants;

/** Whether permissions keep this user from the path. */
function isBarred(path: string, stat: Stats): boolean {
  try {
    accessSync(path, R_OK | W_OK | (stat.isDirectory() ? X_OK : 0));
    return false;
  } catch (error) {
    return ['EACCES', 'EPERM'].includes(systemCodeOf(error) ?? '');
  }
}

function barredIn(path: string): { path: string; uid: number }[] {
  // Another process may be replacing the index.
  const stat = lstatSync(path, { throwIfNoEntry: false });
  if (!stat || stat.isSymbolicLink()) return [];
  if (isBarred(path, stat)) return [{ path, uid: stat.uid }];
  return stat.isDirectory() ? readdirSync(path).flatMap((name) => barredIn(join(path, name))) : [];
}

function barredFiles({ root, eventloomPath }: Settings): Finding | undefined {
  const folders = [eventloomPath, stateFolderOf(root)].map(realPath);
  const found = folders.map(barredIn);
  const hit = folders.filter((_, at) => found[at]?.length);
  const barred = found.flat();
  const [first] = barred;
  if (!first) return undefined;
  const others = new Set(barred.map(({ path }) => path)).size - 1;
  const isForeign = barred.some(({ uid }) => uid !== (process.getuid?.() ?? uid));
  const command = isForeign ? 'sudo chown -R "$(id -u):$(id -g)"' : 'chmod -R u+rwX';
  return {
    status: 'error',
    message: `This user may not read or write ${first.path}${others ? ` and ${others} more` : ''}.`,
    fix: `Run \`${command}\` on ${hit.join(' and ')}.`,
  };
}

/** Reads go on without writing, so nothing else shows that memory has stopped growing. */
export const filesCheck: Check = {
  name: 'files',
  async run({ log, services: { settings, readOnly } }) {
    if (readOnly) return { status: 'ok', message: 'This memory was opened for reading only.' };
    const barred = barredFiles(settings);
    if (barred) return barred;
    await tryWriting(log);
    tryFolder(settings.eventloomPath);
    return { status: 'ok', message: 'The log and its folder can be written, and there is room.' };
  },
};
