import { closeSync, createWriteStream, lstatSync, openSync, rmSync, statSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { invalidRequest, messageOf, readBytes, renameOver, ZaxyError } from '@zaxy/eventloom';
import type { Session } from '@zaxy/memory';
import { Option, type Command } from 'commander';
import { memoryCommand, withGlobal, withSession, type CommonFlags } from '../command.js';
import { counted, print, report } from '../output.js';

interface ExportFlags extends CommonFlags {
  output?: string;
  force?: boolean;
  format?: 'bundle' | 'markdown';
}

const START_OF_AN_EXPORT = /^(?:$|\{"zaxy_bundle":|# Current facts of )/;

/** `zaxy export CLAUDE.md` is one word away from `zaxy import CLAUDE.md`. */
function refuseOthersFile(path: string): void {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return;
  const fd = openSync(path, 'r');
  try {
    if (START_OF_AN_EXPORT.test(readBytes(fd, 0, 32).toString())) return;
  } finally {
    closeSync(fd);
  }
  throw invalidRequest(
    `${path} exists, and is not an earlier export.`,
    'Name another file, or add --force to replace it.',
  );
}

/** An export that fails leaves an earlier one at the path as it was. */
async function save(path: string, text: AsyncIterable<string> | string[]): Promise<void> {
  const isReplaceable = lstatSync(path, { throwIfNoEntry: false })?.isFile() ?? true;
  const draft = isReplaceable ? `${path}.${process.pid}.part` : path;
  try {
    await pipeline(text, createWriteStream(draft, { mode: 0o600, flush: isReplaceable }));
    if (isReplaceable) renameOver(draft, path);
  } catch (cause) {
    if (isReplaceable) rmSync(draft, { force: true });
    if (cause instanceof ZaxyError) throw cause;
    throw new ZaxyError('write_failed', `Cannot write ${path}: ${messageOf(cause)}`, {
      remediation: 'Check the folder, its permissions and the free space.',
      cause,
    });
  }
}

async function exportBundle(
  session: Session,
  path: string | undefined,
  flags: ExportFlags,
): Promise<void> {
  // A bundle's bytes cannot be made safe for a terminal without breaking its digests.
  if (!path && process.stdout.isTTY)
    throw invalidRequest(
      'A bundle cannot be printed to a terminal.',
      'Name a file, or add --format markdown.',
    );
  const { header, text } = await session.exportBundle();
  if (!path) return pipeline(text, process.stdout, { end: false });
  await save(path, text);
  const { session_id, events, head_hash } = header;
  report(
    flags,
    { session_id, path, format: 'bundle', events, head_hash },
    () =>
      `Exported ${counted(events, 'event')} of ${session_id} to ${path}.\nIts last hash is ${head_hash}.`,
  );
}

async function exportMarkdown(
  session: Session,
  path: string | undefined,
  flags: ExportFlags,
): Promise<void> {
  const { markdown, ...result } = await session.exportFacts();
  if (!path) {
    print(flags.json ? JSON.stringify({ ...result, markdown }, null, 2) : markdown);
    return;
  }
  await save(path, [markdown]);
  report(
    flags,
    { ...result, path, format: 'markdown' },
    () => `Exported ${counted(result.facts.length, 'current fact')} to ${path}.`,
  );
}

export function addExport(program: Command): void {
  withGlobal(
    memoryCommand(
      program,
      'export',
      'export the log as a bundle that import can restore, or the current facts as Markdown',
    ),
  )
    .argument('[file]', 'the same as --output')
    .option('-o, --output <file>', 'the file to write (default: standard output)')
    .option('--force', 'replace a file that is not an earlier export')
    .addOption(
      new Option('--format <format>', 'default: markdown for a .md file, else bundle').choices([
        'bundle',
        'markdown',
      ]),
    )
    .action((file: string | undefined, flags: ExportFlags) =>
      withSession(flags, (session, { settings }) => {
        const named = file ?? flags.output ?? '-';
        const path = named === '-' ? undefined : resolve(named);
        if (path?.startsWith(settings.eventloomPath + sep))
          throw invalidRequest(
            'An export cannot be written inside the memory folder.',
            'Name a file outside it.',
          );
        if (path && !flags.force) refuseOthersFile(path);
        const format = flags.format ?? (/\.(?:md|markdown)$/i.test(named) ? 'markdown' : 'bundle');
        return (format === 'markdown' ? exportMarkdown : exportBundle)(session, path, flags);
      }),
    );
}
