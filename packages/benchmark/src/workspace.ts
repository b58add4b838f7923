import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { ensureLogFolder, FileLog, messageOf, sha256, ZaxyError } from '@zaxy/eventloom';
import { Memory, type Session } from '@zaxy/memory';
import type { Content } from './model.js';

export interface WorkspaceOptions {
  /** Keep the loaded sessions here, and use them again. Default: a folder that is removed. */
  workDir?: string;
  /** Keep vectors here by their text, for other histories and later runs. */
  vectorCache?: string;
  /** Gives Zaxy's settings by name. Default: the environment. */
  setting?: (name: string) => string | undefined;
  onNotice?: (message: string) => void;
}

/** These would lead to the user's own memory. */
const OWN_MEMORY = /^(?:EVENTLOOM_|EMBEDDED_GRAPH_PATH$)/;

async function importArchive(session: Session, archive: string): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'zaxy-transcripts-'));
  try {
    unpack(archive, folder);
    await session.import([folder]);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function unpack(archive: string, folder: string): void {
  try {
    execFileSync('tar', ['-xf', archive], { cwd: folder, stdio: 'pipe' });
  } catch (error) {
    throw new ZaxyError('unreadable_file', `Cannot unpack ${archive}: ${messageOf(error)}`, {
      remediation: 'Install tar and xz, or unpack it yourself in the same folder.',
      cause: error,
    });
  }
}

/** A scratch workspace, with a session for each history. */
export class Workspace {
  readonly root: string;
  memory: Memory;

  constructor(
    private readonly options: WorkspaceOptions,
    private readonly backend = 'builtin',
  ) {
    this.root = resolve(options.workDir ?? mkdtempSync(join(tmpdir(), 'zaxy-benchmark-')));
    mkdirSync(this.root, { recursive: true });
    this.memory = this.open();
  }

  /** With an embedder set, the whole history is embedded before anything is asked. */
  async load(content: Content): Promise<Session> {
    const session = await this.store(content);
    const provider = this.memory.settings.get('EMBEDDING_PROVIDER') ?? 'none';
    if (provider.toLowerCase() !== 'none')
      await session.embed({
        sharedCache: resolve(this.options.vectorCache ?? join(this.root, 'vectors')),
      });
    return session;
  }

  /** A session is named after its content, so a kept one is never used for other data. */
  private async store(content: Content): Promise<Session> {
    const isInline = 'turns' in content || 'events' in content;
    const id = `benchmark-${sha256(isInline ? JSON.stringify(content) : crypto.randomUUID()).slice(0, 16)}`;
    const session = await this.memory.session(id);
    const loaded = join(this.root, `${id}.loaded`);
    if (existsSync(loaded)) return session;
    if ('turns' in content) await this.importTurns(session, content.turns);
    else if ('files' in content) await session.import(content.files);
    else if ('archive' in content) await importArchive(session, content.archive);
    else if ('events' in content) await session.appendAll(content.events);
    else {
      ensureLogFolder(this.memory.settings.eventloomPath);
      await copyFile(content.log, this.logOf(session).location);
    }
    writeFileSync(loaded, '');
    return session;
  }

  logOf({ id }: Session): FileLog {
    return new FileLog(this.memory.settings.eventloomPath, id);
  }

  /** As a new process would find it. */
  async reopen({ id }: Session): Promise<Session> {
    await this.memory.close();
    this.memory = this.open();
    return this.memory.session(id);
  }

  async close(): Promise<void> {
    await this.memory.close();
    if (!this.options.workDir) rmSync(this.root, { recursive: true, force: true });
  }

  private open(): Memory {
    const { setting = (name: string) => process.env[name], onNotice } = this.options;
    const get = (_: unknown, name: string): unknown =>
      OWN_MEMORY.test(name) ? undefined : setting(name);
    return new Memory({
      cwd: this.root,
      exactRoot: true,
      source: 'benchmark',
      readOnly: true,
      isolated: true,
      env: new Proxy<Record<string, string>>({}, { get }),
      settings: { PROJECTION_BACKEND: this.backend },
      onNotice,
    });
  }

  private async importTurns(session: Session, turns: readonly object[]): Promise<void> {
    const path = join(this.root, `${session.id}.jsonl`);
    writeFileSync(path, turns.map((turn) => `${JSON.stringify(turn)}\n`).join(''));
    const { files } = await session.import([path]).finally(() => rmSync(path));
    for (const { reason } of files.flatMap(({ problems }) => problems))
      this.options.onNotice?.(`A turn was not imported: ${reason}`);
  }
}
