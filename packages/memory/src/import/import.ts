import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { captureOptions } from '@zaxy/agents';
import { openImport, type ImportSource } from '@zaxy/capture';
import { messageOf, systemCodeOf, toZaxyError, ZaxyError, type EventDraft } from '@zaxy/eventloom';
import { importedDocuments } from '@zaxy/projection/internal';
import type { Progress } from '../base/progress.js';
import type { SessionContext } from '../context/context.js';
import { sessionOfBundle } from '../transfer/bundle-format.js';
import { restoreBundle } from '../transfer/restore-bundle.js';
import { importCommits } from './commits.js';
import { listImportFiles, sourceName, topsOf, withinTops } from './files.js';
import type { ImportFile, PassedOver } from './files.js';
import { addProblem, isUnreadable, newReport, store, type FileReport } from './report.js';
import { retireAbsent, type RetiredDocument } from './retire.js';

export interface ImportOptions {
  /** In bytes, and for `git` in commits. */
  onProgress?: Progress;
  /** Also import commits: those of a range such as `v1.0..HEAD`, or with `true` all that lead to HEAD. */
  git?: boolean | string;
}

export interface ImportReport {
  session_id: string;
  imported: number;
  skipped: number;
  files: FileReport[];
  /** The documents of earlier imports that are no longer current. */
  retired: RetiredDocument[];
  /** A folder stands for all that is in it. */
  passed_over: { path: string; reason: PassedOver }[];
  /** The paths that are missing or may not be read. Each has its problem in `files`. */
  unreadable: string[];
  warnings: string[];
}

/** Large enough to make syncs and segments few, small enough not to hold up other writers. */
const BATCH_BYTES = 4 << 20;
const BATCH_DRAFTS = 10_000;

/** What an import tells besides its counts. */
type Findings = Pick<ImportReport, 'retired' | 'unreadable'>;

async function importFile(
  context: SessionContext,
  { path, named }: ImportFile,
  findings: Findings,
  onRead: (bytes: number) => void,
): Promise<FileReport> {
  const { settings } = context.services;
  const [report, tops] = [newReport(path), topsOf(settings)];
  if (sessionOfBundle(path))
    return { ...report, format: 'zaxy-bundle', ...(await restoreBundle(context, path)) };
  let [position, storedAt] = [0, 0];
  const source: ImportSource = {
    name: sourceName(tops, path),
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
      if (!isFull || format === 'document') continue;
      await store(context, drafts.splice(0), report);
      onRead((storedAt = position));
    }
  } catch (error) {
    if (!isUnreadable(error)) throw error;
    if (systemCodeOf(error)) findings.unreadable.push(path);
    // A folder holds all sorts of files, such as package.json.
    const isOtherKind = path !== named && report.format === null && error instanceof ZaxyError;
    if (!isOtherKind) addProblem(report, 0, messageOf(error));
  }
  const isDocument = report.format === 'document';
  for (const { payload } of isDocument ? drafts : [])
    payload.imported_from = sourceName(tops, named) || '.';
  await store(context, drafts, report);
  if (!isDocument || drafts[0]?.payload.content !== '') return report;
  if (report.imported > 0) findings.retired.push({ path, reason: 'emptied' });
  report.skipped = 0;
  return report;
}

/** Imports files and folders. Importing again adds what is new, and retires documents that are gone. */
export async function importPaths(
  context: SessionContext,
  paths: readonly string[],
  { onProgress, git = false }: ImportOptions = {},
): Promise<ImportReport> {
  const { settings } = context.services;
  const tops = topsOf(settings);
  const named = paths.map((path) => withinTops(tops, resolve(settings.cwd, path)));
  const listing = await listImportFiles(settings, named);
  if (named.length > 0 && named.every((path) => listing.unreadable.has(path))) {
    const faults = [...listing.unreadable].map(([path, why]) => `Cannot read ${path}: ${why}`);
    throw new ZaxyError('unreadable_file', faults.join('\n'), {
      remediation: 'Check the path and its permissions.',
    });
  }
  for (const warning of listing.warnings) context.notice(warning);
  const files = [...listing.unreadable].map(([path, why]) => {
    const report = newReport(path);
    addProblem(report, 0, why);
    return report;
  });
  if (git !== false)
    files.push(await importCommits(context, git === true ? undefined : git, onProgress));
  const findings: Findings = { retired: [], unreadable: [...listing.unreadable.keys()] };
  // What another process imports from now on is not in the listing, and must not count as gone.
  const documents = await context.read(({ map }) => importedDocuments(map));
  const found = listing.files;
  const total = found.reduce((sum, { bytes }) => sum + bytes, 0);
  let done = 0;
  for (const file of found) {
    files.push(
      await importFile(context, file, findings, (bytes) => onProgress?.(done + bytes, total)),
    );
    onProgress?.((done += file.bytes), total);
  }
  // Afterwards, so that a renamed document is never missing under both names.
  const retired = [...findings.retired, ...(await retireAbsent(context, listing, documents))];

  const sum = (field: 'imported' | 'skipped'): number =>
    files.reduce((count, file) => count + file[field], 0);
  await context.read(() => undefined);
  try {
    if (sum('imported') + retired.length > 0) await context.projector.level();
  } catch (error) {
    const { message, remediation } = toZaxyError(error);
    context.notice(`Everything is stored, but the backend is behind: ${message} ${remediation}`);
  }
  return {
    session_id: context.id,
    imported: sum('imported'),
    skipped: sum('skipped'),
    files,
    retired,
    passed_over: [...listing.passedOver].map(([path, reason]) => ({ path, reason })),
    unreadable: findings.unreadable,
    warnings: context.takeNotices(),
  };
}
