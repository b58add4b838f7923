import { existsSync, readFileSync } from 'node:fs';
import { hostOf } from '@zaxy/agents';
import { claudeMemoryFolder } from '@zaxy/capture/internal';
import { ifPossible, sha256 } from '@zaxy/eventloom';
import { importedDocuments } from '@zaxy/projection/internal';
import { findRepository, realPath, type Settings } from '@zaxy/workspace';
import type { SessionContext } from '../context/context.js';
import { emptyListing, listImportFiles, sourceName, topsOf, type ImportFile } from './files.js';
import { importPaths, type ImportReport } from './import.js';
import { retireAbsent } from './retire.js';

/** Claude Code names the folder after the repository, and outside one after where it was started. */
function noteFolders(settings: Settings): string[] {
  const host = hostOf(settings);
  const root = realPath(host.projectRoot);
  const roots = new Set([findRepository(root)?.mainRoot ?? root, root]);
  return [...roots].map((each) => claudeMemoryFolder(host, each));
}

/** How many of the notes that an agent wrote for itself about this project are new or edited. */
export async function countAgentNotes(context: SessionContext): Promise<number> {
  const { settings } = context.services;
  const folders = noteFolders(settings).filter((folder) => existsSync(folder));
  const { files } = await listImportFiles(settings, folders);
  if (files.length === 0) return 0;
  const tops = topsOf(settings);
  const revisions = await context.read((ledger) =>
    files.map(({ path }) => ledger.documentRevision(sourceName(tops, path))),
  );
  const isStored = ({ path }: ImportFile, at: number): boolean =>
    revisions[at] !== undefined && revisions[at] === ifPossible(() => sha256(readFileSync(path)));
  return files.length - files.filter(isStored).length;
}

/** Imports them as documents, and retires those that are gone, even with their whole folder. */
export async function importAgentNotes(context: SessionContext): Promise<ImportReport> {
  const folders = noteFolders(context.services.settings);
  const present = folders.filter((folder) => existsSync(folder));
  const gone = new Set(folders.filter((folder) => !present.includes(folder)));
  const documents = await context.read(({ map }) => importedDocuments(map));
  const retired = await retireAbsent(context, { ...emptyListing(), folders: gone }, documents);
  const report = await importPaths(context, present);
  return { ...report, retired: [...retired, ...report.retired] };
}
