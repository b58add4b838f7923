import { existsSync } from 'node:fs';
import { hostOf } from '@zaxy/agents';
import { claudeMemoryFolder } from '@zaxy/capture/internal';
import { importedDocuments } from '@zaxy/projection/internal';
import { findRepository, realPath, type Settings } from '@zaxy/workspace';
import type { SessionContext } from '../context/context.js';
import { emptyListing, listImportFiles } from './files.js';
import { importPaths, type ImportReport } from './import.js';
import { retireAbsent } from './retire.js';

/** Claude Code names the folder after the repository, and outside one after where it was started. */
function noteFolders(settings: Settings): string[] {
  const host = hostOf(settings);
  const root = realPath(host.projectRoot);
  const roots = new Set([findRepository(root)?.mainRoot ?? root, root]);
  return [...roots].map((each) => claudeMemoryFolder(host, each));
}

/** How many notes an agent has written for itself about this project. */
export async function countAgentNotes(settings: Settings): Promise<number> {
  const folders = noteFolders(settings).filter((folder) => existsSync(folder));
  return (await listImportFiles(settings, folders)).files.length;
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
