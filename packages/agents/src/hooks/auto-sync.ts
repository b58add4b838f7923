import { readChoices } from '@zaxy/sync';
import type { Settings } from '@zaxy/workspace';

function isAuto(settings: Settings): boolean {
  const { remotes = {} } = readChoices(settings, settings.defaultSession()) ?? {};
  return Object.values(remotes).some((remote) => remote.isAuto);
}

/** Starts each sync that the user has turned on, and waits for none. `command` runs this Zaxy. */
export function startAutoSync(
  workspaces: readonly Settings[],
  [node = process.execPath, ...zaxy]: readonly string[],
  onError: (error: Error) => void,
): void {
  for (const settings of workspaces.filter(isAuto)) {
    const { root: cwd, eventloomPath, isPersonal } = settings;
    const place = { EVENTLOOM_PATH: eventloomPath, EVENTLOOM_THREAD: settings.defaultSession() };
    const args = [...zaxy, 'sync', '--background', ...(isPersonal ? ['--global'] : [])];
    const env = { ...process.env, ...place };
    // Loading this module would cost every hook some milliseconds.
    process
      .getBuiltinModule('node:child_process')
      .spawn(node, args, { cwd, env, detached: true, stdio: 'ignore', windowsHide: true })
      .on('error', onError)
      .unref();
  }
}
