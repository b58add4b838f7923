import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { HookClient } from '@zaxy/capture';
import { HOOK_LABEL, hooksOf } from '@zaxy/capture/internal';
import { readTextFile, type Settings } from '@zaxy/workspace';
import { registrationOf } from '../base/client-home.js';
import { hostOf } from '../base/host.js';

/** On the PATH as this hook has it, since the client's other hooks have the same. */
export function hasZaxyCommand(): boolean {
  return (process.env.PATH ?? '').split(delimiter).some((bin) => existsSync(join(bin, 'zaxy')));
}

/**
 * Whether a client's own settings run Zaxy in this project, so that a hook from elsewhere must do
 * nothing. It only looks for the words, since a parser would cost each hook milliseconds to load.
 */
export function hasOwnHooks(settings: Settings, client: HookClient): boolean {
  const host = { ...hostOf(settings), projectRoot: settings.tree };
  return (['user', 'project', 'local'] as const).some((wanted) => {
    const { path, scope } = hooksOf(client).settings(host, wanted);
    if (scope !== wanted || !existsSync(path)) return false;
    const text = readTextFile(path);
    const isLaunched = scope === 'user' && /zaxy\.cjs/.test(text);
    if (isLaunched) return registrationOf(settings, client) !== undefined;
    // A team's hooks run `zaxy`, which someone who has only the plugin lacks.
    if (text.includes('"zaxy hook --client') && !hasZaxyCommand()) return false;
    return text.includes(HOOK_LABEL) || /zaxy\S{0,40} hook --client/.test(text);
  });
}
