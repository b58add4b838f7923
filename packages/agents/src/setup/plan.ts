import { isUtf8 } from 'node:buffer';
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { chmodSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathWithin, type ConfigFile } from '@zaxy/capture';
import { handToOwner, makeFolder, messageOf, renameOver, ZaxyError } from '@zaxy/eventloom';
import { isInside, isTracked, readTextFile } from '@zaxy/workspace';

export interface Change {
  path: string;
  action: 'created' | 'updated' | 'deleted';
  /** What the file is to Zaxy. */
  purpose: string;
}

type Text = string | undefined;

interface Edit {
  purposes: ReadonlySet<string>;
  before: Text;
  after: Text;
  encode: (text: string) => Buffer;
  mode: number | undefined;
}

/** A file is written back in the encoding that it has. */
function open(path: string): Pick<Edit, 'before' | 'encode'> {
  if (!existsSync(path)) return { before: undefined, encode: (text) => Buffer.from(text) };
  const before = readTextFile(path);
  const bytes = readFileSync(path);
  const wide = (text: string): Buffer => Buffer.from(`\ufeff${text}`, 'utf16le');
  const mark = bytes.toString('hex', 0, 2);
  if (mark === 'fffe') return { before, encode: wide };
  if (mark === 'feff') return { before, encode: (text) => wide(text).swap16() };
  if (!isUtf8(bytes))
    return { before: bytes.toString('latin1'), encode: (text) => Buffer.from(text, 'latin1') };
  return { before, encode: (text) => Buffer.from(mark === 'efbb' ? `\ufeff${text}` : text) };
}

/** Through a link if there is one, and so that a crash leaves the old text or the new. */
function replaceFile(path: string, bytes: Buffer, newMode: number | undefined): void {
  makeFolder(dirname(path));
  const target = existsSync(path) ? realpathSync(path) : path;
  const mode = statSync(target, { throwIfNoEntry: false })?.mode ?? newMode;
  const draft = `${target}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, bytes, { mode, flag: 'wx' });
    if (mode !== undefined) chmodSync(draft, mode);
    handToOwner(draft);
    renameOver(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Changes to files. None is made until all are known, so one bad file leaves the rest as it was. */
export class Plan {
  private readonly edits = new Map<string, Edit>();

  /** `roots` are the project's folders: more than one where it has no main working tree. */
  constructor(private readonly roots: readonly string[]) {}

  /** `change` gets undefined for a missing file, and returns it to have the file deleted. Returns whether it changed the text. */
  async edit(
    path: string,
    purpose: string,
    change: (text: Text) => Text | Promise<Text>,
    mode?: number,
  ): Promise<boolean> {
    const earlier = this.edits.get(path);
    const file = earlier ?? open(path);
    const text = earlier ? earlier.after : file.before;
    const after = await change(text);
    if (after !== file.before) this.refuseTrackedLink(path);
    const purposes = new Set([...(earlier?.purposes ?? []), ...(after === text ? [] : [purpose])]);
    this.edits.set(path, { ...file, purposes, after, mode });
    return after !== text;
  }

  /** Takes Zaxy's entries out of a file. One that never names Zaxy need not be one that it can parse. */
  async removeFrom(file: Pick<ConfigFile, 'path' | 'remove'>, purpose: string): Promise<void> {
    await this.edit(file.path, purpose, (text) =>
      text && /zaxy/i.test(text) ? file.remove(text) : text,
    );
  }

  /** The file as it will be. */
  textOf(path: string): Text {
    return this.edits.has(path) ? this.edits.get(path)?.after : open(path).before;
  }

  changes(): Change[] {
    return [...this.edits].flatMap(([path, { before, after, purposes }]): Change[] => {
      const action = before === undefined ? 'created' : after === undefined ? 'deleted' : 'updated';
      return before === after ? [] : [{ path, action, purpose: [...purposes].join('; ') }];
    });
  }

  apply(): void {
    for (const [path, { before, after, encode, mode }] of this.edits) {
      if (before === after) continue;
      try {
        if (after !== undefined) replaceFile(path, encode(after), mode);
        else this.remove(path);
      } catch (error) {
        throw new ZaxyError('write_failed', `Cannot write ${path}: ${messageOf(error)}`, {
          remediation: 'Check its permissions, and run the command again.',
          cause: error,
        });
      }
    }
  }

  /** The innermost of the project's folders that holds a path. */
  rootOf(path: string): string | undefined {
    return this.roots
      .toSorted((a, b) => b.length - a.length)
      .find((root) => pathWithin(root, path) !== undefined);
  }

  private remove(path: string): void {
    rmSync(path);
    const folder = dirname(path);
    const root = this.rootOf(folder);
    const isOurs = root !== undefined || /[\\/]zaxy(?:[\\/]projects)?$/.test(folder);
    if (isOurs && folder !== root && readdirSync(folder).length === 0) rmdirSync(folder);
  }

  /** A clone must not have Zaxy write outside the project. */
  private refuseTrackedLink(path: string): void {
    const root = this.rootOf(path);
    if (!root || pathWithin(root, path)?.startsWith('.git/') || isInside(root, path)) return;
    if (!isTracked(path) && (dirname(path) === root || !isTracked(dirname(path)))) return;
    throw new ZaxyError(
      'invalid_settings',
      `${path} leads out of the project through a symbolic link that git tracks.`,
      {
        remediation: 'Remove the link, and run the command again.',
      },
    );
  }
}
