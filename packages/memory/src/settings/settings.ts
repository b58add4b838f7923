import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { listSessions, ZaxyError } from '@zaxy/eventloom';
import { readEnvFile, readTextFile } from './env-file.js';
import { ancestors, findRepository, isTracked, shelterOf, type Repository } from './git.js';
import { kindOfSetting } from './known.js';
import { refuseTrackedLinks } from './tracked-links.js';
import { findWorkspace, MEMORY_FOLDER, SETTINGS_FILES, toDomain } from './workspace.js';

type Values = Readonly<Record<string, string | undefined>>;

export interface SettingsOptions {
  /** Where to look for the workspace. Default: the current folder. */
  cwd?: string;
  /** Take `cwd` itself as the workspace. */
  exactRoot?: boolean;
  /** Settings by name, such as `EVENTLOOM_PATH`. They beat the environment and the files. */
  settings?: Values;
  /** Settings that apply only where nothing else gives them. */
  defaults?: Values;
  /** Default: `process.env`. */
  env?: Values;
  /** Told what a person should know but no call fails for, such as a rebuilt index. */
  onNotice?: (message: string) => void;
}

interface Source {
  values: Values;
  /** What relative paths start from. */
  base: string;
  file?: string;
}

/** Follows links, as far as the path exists. */
export function isInside(root: string, path: string): boolean {
  const existing = [...ancestors(path)].find((each) => lstatSync(each, { throwIfNoEntry: false }));
  if (!existing || !existsSync(existing)) return false;
  const way = relative(realpathSync(root), realpathSync(existing));
  return way.split(/[\\/]/)[0] !== '..' && !isAbsolute(way);
}

/** New, or made by Zaxy. In any other folder it would write and delete among the project's files. */
function isFreeForMemory(folder: string): boolean {
  if (!existsSync(folder)) return true;
  const ignoreFile = join(folder, '.gitignore');
  return existsSync(ignoreFile) && readTextFile(ignoreFile) === '*\n' && !isTracked(ignoreFile);
}

/** With those that `git clean` removed, which are restored when the logs are opened. */
function sessionsOf(eventloomPath: string): string[] {
  return [...listSessions(eventloomPath), ...listSessions(shelterOf(eventloomPath) ?? '')];
}

/** Flags, then the environment, then `.env.local`, then `.env`. An empty value is unset. */
export class Settings {
  readonly cwd: string;
  readonly root: string;
  readonly repository: Repository | undefined;
  readonly eventloomPath: string;
  /** What each settings file holds, by its name, whether or not it may set that. */
  readonly files: Readonly<Record<string, Values>>;
  private readonly sources: Source[];
  private readonly tracked = new Map<string, boolean>();
  private readonly refused = new Set<string>();

  constructor(private readonly options: SettingsOptions = {}) {
    this.cwd = resolve(options.cwd ?? '.');
    this.repository = findRepository(this.cwd);
    this.sources = [options.settings ?? {}, options.env ?? process.env].map((values) => ({
      values,
      base: this.cwd,
    }));
    const stated = this.get('EVENTLOOM_PATH');
    if (options.exactRoot) this.root = this.cwd;
    else if (stated && basename(stated) === MEMORY_FOLDER) this.root = dirname(stated);
    else this.root = findWorkspace(this.cwd, this.repository);

    this.files = Object.fromEntries(
      SETTINGS_FILES.map((name) => [name, readEnvFile(join(this.root, name))]),
    );
    for (const [name, values] of Object.entries(this.files))
      this.sources.push({ values, base: this.root, file: join(this.root, name) });
    this.sources.push({ values: options.defaults ?? {}, base: this.cwd });
    this.eventloomPath = this.get('EVENTLOOM_PATH') ?? join(this.root, MEMORY_FOLDER);
    refuseTrackedLinks(this.eventloomPath);
  }

  /** An arrow, so that it can be handed to a backend. */
  readonly get = (name: string): string | undefined => {
    const value = this.first(name);
    const file =
      value === undefined && kindOfSetting(name).secret ? this.first(`${name}_FILE`) : undefined;
    if (file === undefined) return value;
    const secret = readTextFile(file).trim();
    if (secret) return secret;
    // Taken as unset, an empty token file would turn its guard off.
    throw new ZaxyError('invalid_settings', `${name}_FILE names an empty file, ${file}.`, {
      remediation: `Put the value in it, or unset ${name}_FILE.`,
    });
  };

  get domain(): string {
    return toDomain(this.get('ZAXY_DOMAIN') ?? this.root);
  }

  /** The stated session, else the workspace's existing default log, so a renamed folder keeps it. */
  defaultSession(): string {
    const stated = this.first('EVENTLOOM_THREAD', 'ZAXY_NAMESPACE');
    if (stated) return stated;
    const own = `${this.domain}-default`;
    const existing = this.get('ZAXY_DOMAIN') ? [] : sessionsOf(this.eventloomPath);
    return existing.includes(own) ? own : (existing.find((id) => id.endsWith('-default')) ?? own);
  }

  private first(...names: string[]): string | undefined {
    for (const source of this.sources) {
      for (const name of names) {
        const raw = source.values[name]?.trim();
        if (!raw) continue;
        const isPath =
          name.endsWith('_FILE') || (kindOfSetting(name).path && !raw.startsWith('-----'));
        const value = isPath ? resolve(source.base, raw) : raw;
        if (this.allows(source, name, value)) return value;
      }
    }
    return undefined;
  }

  /** A cloned repository must not choose a package, an endpoint or a path outside itself. */
  private allows({ file }: Source, name: string, value: string): boolean {
    const { safe, path } = kindOfSetting(name);
    if (!file || safe === true) return true;
    if (safe instanceof RegExp ? safe.test(value) : safe?.includes(value)) return true;
    if (path && this.isHarmlessPath(name, value)) return true;
    if (!this.tracked.has(file)) this.tracked.set(file, isTracked(file));
    if (!this.tracked.get(file)) return true;
    if (!this.refused.has(name)) {
      this.refused.add(name);
      this.options.onNotice?.(
        `${name} in ${file} is ignored, because git tracks that file. Set it in the environment or an untracked .env.local.`,
      );
    }
    return false;
  }

  private isHarmlessPath(name: string, path: string): boolean {
    // Kuzu also writes and deletes files beside this one, such as `<name>.csv`.
    if (name === 'EMBEDDED_GRAPH_PATH')
      return dirname(path) === join(this.eventloomPath, 'projections');
    if (name === 'EVENTLOOM_PATH') {
      if (path === join(this.root, MEMORY_FOLDER)) return true;
      if (!isFreeForMemory(path)) return false;
    }
    return !/_CA/.test(name) && isInside(this.root, path) && !/[\\/]\.git(?:[\\/]|$)/i.test(path);
  }
}
