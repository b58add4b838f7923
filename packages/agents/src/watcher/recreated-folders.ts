import { closeSync, existsSync, openSync, readdirSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { systemCodeOf } from '@zaxy/eventloom';
import { ancestors, type Settings } from '@zaxy/workspace';

function numberOf(folder: string): bigint | undefined {
  return statSync(folder, { bigint: true, throwIfNoEntry: false })?.ino;
}

/** While a deleted folder is open, no new one gets its number. Windows needs no such step. */
function hold(folder: string): number[] {
  try {
    return process.platform === 'win32' ? [] : [openSync(folder, 'r')];
  } catch (error) {
    if (systemCodeOf(error)) return [];
    throw error;
  }
}

/**
 * A write that is under way when the workspace is deleted or moved makes its folders again. This
 * runs `write` and then takes those away, unless anything else has been put in them.
 */
export async function undoingRecreatedFolders<T>(
  { root, eventloomPath }: Settings,
  write: () => Promise<T>,
): Promise<T> {
  const folders = [...ancestors(eventloomPath)];
  const [held, before] = [folders.flatMap(hold), folders.map(numberOf)];
  try {
    return await write();
  } finally {
    const made = folders.filter((each, at) => existsSync(each) && numberOf(each) !== before[at]);
    for (const fd of held) closeSync(fd);
    const [memory, ...above] = made;
    const isBare = (folder: string): boolean => readdirSync(folder).length === 1;
    if (memory === eventloomPath && above.includes(root) && above.every(isBare)) {
      rmSync(memory, { recursive: true });
      for (const folder of above) rmdirSync(folder);
    }
  }
}
