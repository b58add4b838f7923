import { createReadStream } from 'node:fs';
import { isAbsolute, relative, resolve } from 'node:path';
import { captureOptions } from '@zaxy/agents';
import { openImport, type ImportSource } from '@zaxy/capture';
import { messageOf, toZaxyError, ZaxyError, type EventDraft } from '@zaxy/eventloom';
import type { Progress } from '../base/progress.js';
import type { SessionContext } from '../context/context.js';
import { sessionOfBundle } from '../transfer/bundle-format.js';
import { restoreBundle } from '../transfer/restore-bundle.js';
import { listImportFiles, type ImportFile } from './files.js';
import { addProblem, isUnreadable, newReport, store, type FileReport } from './report.js';

export interface ImportOptions {
  /** In bytes. */
  onProgress?: Progress;
}

export interface ImportReport {
  session_id: string;
  imported: number;
  skipped: number;
  files: FileReport[];
  warnings: string[];
}

/** Large enough to make syncs and segments few, small enough not to hold up other writers. */
const BATCH_BYTES = 4 << 20;
const BATCH_DRAFTS = 10_000;

/** A file's name in the log: relative to the workspace when it is inside it. */
function sourceName(root: string, path: string): string {
  const inside = relative(root, path);
  return (inside.startsWith('..') || isAbsolute(inside) ? path : inside).replaceAll('\\', '/');
}

async function importFile(
  context: SessionContext,
  { path, inFolder }: ImportFile,
  onRead: (bytes: number) => void,
): Promise<FileReport> {
  const { settings } = context.services;
  const report = newReport(path);
  if (sessionOfBundle(path))
    return { ...report, format: 'zaxy-bundle', ...(await restoreBundle(context, path)) };
  let [position, storedAt] = [0, 0];
  const source: ImportSource = {
    name: sourceName(settings.root, path),
    async *open() {
      position = 0;
      for await (const chunk of createReadStream(path, {
        highWaterMark: 1 << 18,
      }) as AsyncIterable<Buffer>) {
        position += chunk.length;
        yield chunk;
      }
    },
  };
  const drafts: EventDraft[] = [];
  try {
    const { format, items } = await openImport(source, captureOptions(settings));
    report.format = format;
    for await (const item of items) {
      if (item.kind === 'problem') addProblem(report, item.line, item.reason);
      else drafts.push(item.draft);
      const isFull = position - storedAt >= BATCH_BYTES || drafts.length >= BATCH_DRAFTS;
      if (!isFull || drafts[0]?.type === 'document.indexed') continue;
      await store(context, drafts.splice(0), report);
      onRead((storedAt = position));
    }
  } catch (error) {
    if (!isUnreadable(error)) throw error;
    // A folder holds all sorts of files, such as package.json.
    const isOtherKind = inFolder && report.format === null && error instanceof ZaxyError;
    if (!isOtherKind) addProblem(report, 0, messageOf(error));
  }
  await store(context, drafts, report);
  return report;
}

/** Imports files and folders. Importing again adds only what is new. */
export async function importPaths(
  context: SessionContext,
  paths: readonly string[],
  { onProgress }: ImportOptions = {},
): Promise<ImportReport> {
  const found = listImportFiles(paths.map((path) => resolve(context.services.settings.cwd, path)));
  const total = found.reduce((sum, { bytes }) => sum + bytes, 0);
  const files: FileReport[] = [];
  let done = 0;
  for (const file of found) {
    files.push(await importFile(context, file, (bytes) => onProgress?.(done + bytes, total)));
    onProgress?.((done += file.bytes), total);
  }

  const sum = (field: 'imported' | 'skipped'): number =>
    files.reduce((count, file) => count + file[field], 0);
  await context.read(() => undefined);
  try {
    if (sum('imported') > 0) await context.projector.level();
  } catch (error) {
    const { message, remediation } = toZaxyError(error);
    context.notice(`Everything is stored, but the backend is behind: ${message} ${remediation}`);
  }
  return {
    session_id: context.id,
    imported: sum('imported'),
    skipped: sum('skipped'),
    files,
    warnings: context.takeNotices(),
  };
}
