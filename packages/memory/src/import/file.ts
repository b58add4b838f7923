import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { captureOptions, hostOf } from '@zaxy/agents';
import { openImport, type ImportSource } from '@zaxy/capture';
import { isClaudeNote, isOtherKind } from '@zaxy/capture/internal';
import { messageOf, ZaxyError, type EventDraft } from '@zaxy/eventloom';
import type { SessionContext } from '../context/context.js';
import { sessionOfBundle } from '../transfer/bundle-format.js';
import { restoreBundle } from '../transfer/restore-bundle.js';
import { sourceName, topsOf, type ImportFile } from './files.js';
import { addProblem, isUnreadable, newReport, store, type FileReport } from './report.js';
import type { RetiredDocument } from './retire.js';
import { isZip, withZip, type ZipContents } from './zip.js';

/** What an import tells besides its counts. */
export interface Findings {
  retired: RetiredDocument[];
  unreadable: string[];
}

interface Content extends Pick<ImportFile, 'path' | 'named'> {
  open: () => AsyncIterable<Buffer>;
  modifiedAt?: string;
}

/** Large enough to make syncs and segments few, small enough not to hold up other writers. */
const BATCH_BYTES = 4 << 20;
const BATCH_DRAFTS = 10_000;
const MAX_NAMED = 3;

function fail(report: FileReport, error: unknown, findings: Findings): void {
  const step = error instanceof ZaxyError ? ` ${error.remediation}` : '';
  addProblem(report, 0, messageOf(error) + step);
  findings.unreadable.push(report.path);
}

async function importContent(
  context: SessionContext,
  { path, named, open, modifiedAt }: Content,
  findings: Findings,
  onRead: (bytes: number) => void,
): Promise<FileReport> {
  const { settings } = context.services;
  const [report, tops] = [newReport(path), topsOf(settings)];
  let [position, storedAt] = [0, 0];
  const source: ImportSource = {
    name: sourceName(tops, path),
    modifiedAt,
    async *open() {
      position = 0;
      for await (const chunk of open()) {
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
    // A folder or an archive holds all sorts of files, such as package.json.
    if (path === named || !isOtherKind(error)) fail(report, error, findings);
  }
  const isDocument = report.format === 'document';
  for (const { payload } of isDocument ? drafts : []) {
    payload.imported_from = sourceName(tops, named) || '.';
    if (isClaudeNote(path, hostOf(settings))) payload.written_by = 'agent';
  }
  await store(context, drafts, report);
  if (!isDocument || drafts[0]?.payload.content !== '') return report;
  if (report.imported > 0) findings.retired.push({ path, reason: 'emptied' });
  report.skipped = 0;
  return report;
}

function leftOutNotice(path: string, leftOut: readonly string[]): string {
  const more = leftOut.length > MAX_NAMED ? ` and ${leftOut.length - MAX_NAMED} more` : '';
  return `Left out the documents and archives inside ${path}: ${leftOut.slice(0, MAX_NAMED).join(', ')}${more}. Unpack it to import them.`;
}

async function importZip(
  context: SessionContext,
  path: string,
  findings: Findings,
  onRead: (bytes: number) => void,
): Promise<FileReport[]> {
  const reports: FileReport[] = [];
  const take = async ({ members, leftOut }: ZipContents): Promise<void> => {
    if (leftOut.length > 0) context.notice(leftOutNotice(path, leftOut));
    let done = 0;
    for (const { name, packedBytes, open } of members) {
      const member = { path: join(path, name), named: path, open };
      reports.push(await importContent(context, member, findings, () => onRead(done)));
      onRead((done += packedBytes));
    }
  };
  const own = newReport(path);
  try {
    await withZip(path, take);
    if (reports.some(({ format, problem_count: count }) => format !== null || count > 0))
      return reports;
    addProblem(own, 0, 'The archive holds no conversations or memories that Zaxy can import.');
  } catch (error) {
    if (!isUnreadable(error)) throw error;
    fail(own, error, findings);
  }
  return [own, ...reports];
}

/** One report, or for a zip archive one for each file in it. */
export async function importFile(
  context: SessionContext,
  { path, named, modifiedAt }: ImportFile,
  findings: Findings,
  onRead: (bytes: number) => void,
): Promise<FileReport[]> {
  if (isZip(path)) return importZip(context, path, findings, onRead);
  if (sessionOfBundle(path))
    return [{ ...newReport(path), format: 'zaxy-bundle', ...(await restoreBundle(context, path)) }];
  const open = (): AsyncIterable<Buffer> => createReadStream(path, { highWaterMark: 1 << 18 });
  return [await importContent(context, { path, named, open, modifiedAt }, findings, onRead)];
}
