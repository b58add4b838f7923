import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { sha256, systemCodeOf, ZaxyError } from '@zaxy/eventloom';
import { gitBackupPathOf } from '../git/backup-path.js';
import { isTracked } from '../git/tracking.js';
import { readState, writeState } from '../util/state-file.js';
import { LOCAL_SETTINGS, MEMORY_FOLDER, toDomain } from './find-workspace.js';
import type { Settings } from './settings.js';

// `git clean -fdx` deletes the settings files too. A note in git's own folder says what they set,
// so that Zaxy does not go on as if they never had.

/** Without these, writes would go to another log, which could never be joined to the first. */
const LOG_SETTINGS = [
  'EVENTLOOM_URL',
  'EVENTLOOM_PATH',
  'EVENTLOOM_THREAD',
  'ZAXY_NAMESPACE',
  'ZAXY_DOMAIN',
];
const OTHER_SETTINGS = [
  'PROJECTION_BACKEND',
  'EMBEDDING_PROVIDER',
  'RERANKER_PROVIDER',
  'ZAXY_IGNORED_PATHS',
];

/** By file. A secret is noted without its value. */
type Noted = Record<string, Record<string, string>>;

export function settingsNotePath({ root }: Settings): string | undefined {
  const backupFolder = gitBackupPathOf(join(root, MEMORY_FOLDER));
  return backupFolder && join(backupFolder, 'settings.json');
}

/** Whether Zaxy acts as it did with the setting, because it is set again or was the default. */
function isInEffect(settings: Settings, name: string, value: string): boolean {
  if (settings.get(name) !== undefined) return true;
  if (name === 'EVENTLOOM_PATH') return join(settings.root, value) === settings.eventloomPath;
  if (name === 'EVENTLOOM_URL' || !LOG_SETTINGS.includes(name)) return false;
  const session = name === 'ZAXY_DOMAIN' ? `${toDomain(value)}-default` : value;
  return settings.statedSession() !== undefined || session === settings.defaultSession();
}

function deletedSettings(settings: Settings): [name: string, value: string][] {
  // `init` writes this file, so a connected project's hooks read nothing more.
  if (Object.keys(settings.files[LOCAL_SETTINGS] ?? {}).length > 0) return [];
  const path = settingsNotePath(settings);
  const noted = path && readState<{ files: Noted }>(path)?.files;
  if (!noted || existsSync(join(settings.root, LOCAL_SETTINGS))) return [];
  return Object.entries(noted)
    .filter(([file]) => !existsSync(join(settings.root, file)))
    .flatMap(([, values]) =>
      // Beside a stated session, the domain chose nothing.
      Object.entries(values).filter(([name]) => name !== 'ZAXY_DOMAIN' || !values.EVENTLOOM_THREAD),
    )
    .filter(([name, value]) => !isInEffect(settings, name, value));
}

/** Refuses to open another log than the deleted settings named, and warns of the others. */
export function checkDeletedSettings(settings: Settings, warn: (message: string) => void): void {
  const deleted = deletedSettings(settings);
  if (deleted.length === 0) return;
  const list = deleted.map(([name, value]) => (value ? `${name}=${value}` : name)).join(', ');
  const message = `A settings file was deleted, perhaps by \`git clean\`. It set ${list}.`;
  const remediation = `Set that again in ${join(settings.root, LOCAL_SETTINGS)}, or create that file empty to continue without those settings.`;
  if (deleted.some(([name]) => LOG_SETTINGS.includes(name)))
    throw new ZaxyError('invalid_settings', message, { remediation });
  warn(`${message} ${remediation}`);
}

function notable(values: Readonly<Record<string, string | undefined>>): Record<string, string> {
  const plain = [...LOG_SETTINGS, ...OTHER_SETTINGS].filter((name) => values[name]);
  const hasUrl = [values.EVENTLOOM_URL, values.EVENTLOOM_URL_FILE].some(Boolean);
  return {
    ...Object.fromEntries(plain.map((name) => [name, values[name] ?? ''])),
    ...(hasUrl ? { EVENTLOOM_URL: '' } : {}),
  };
}

/** Notes what the settings files set, when that has changed. */
export function noteSettings(settings: Settings): void {
  const path = settingsNotePath(settings);
  if (!path) return;
  const stated = Object.entries(settings.files)
    .map(([file, values]) => [file, notable(values)] as const)
    .filter(([, values]) => Object.keys(values).length > 0);
  try {
    const [digest, earlier] = [sha256(JSON.stringify(stated)), readState<{ digest: string }>(path)];
    if (earlier ? earlier.digest === digest : stated.length === 0) return;
    if (deletedSettings(settings).length > 0) return;
    const files = stated.filter(([file]) => !isTracked(join(settings.root, file)));
    if (stated.length === 0) rmSync(path, { force: true });
    else writeState(path, { digest, files: Object.fromEntries(files) });
  } catch (error) {
    // Git's folder may be read-only, as in a sandbox. `zaxy doctor` reports that.
    if (!systemCodeOf(error)) throw error;
  }
}
