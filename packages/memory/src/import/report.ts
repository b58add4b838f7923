import { systemCodeOf, toZaxyError, ZaxyError, type EventDraft } from '@zaxy/eventloom';
import type { SessionContext } from '../context/context.js';
import { recordOnce } from './record.js';

export interface FileReport {
  path: string;
  /** Null when the file could not be read as any known format. */
  format: string | null;
  imported: number;
  /** Records that the log already had. */
  skipped: number;
  /** The first hundred; `problem_count` counts them all. Line 0 is the file as a whole. */
  problems: { line: number; reason: string }[];
  problem_count: number;
}

const MAX_LISTED_PROBLEMS = 100;

export function newReport(path: string): FileReport {
  return { path, format: null, imported: 0, skipped: 0, problems: [], problem_count: 0 };
}

export function addProblem(report: FileReport, line: number, reason: string): void {
  if (report.problem_count++ < MAX_LISTED_PROBLEMS) report.problems.push({ line, reason });
}

/** Whether the fault is one file's, so that the others can still be read. */
export function isUnreadable(error: unknown): boolean {
  return error instanceof ZaxyError ? error.code === 'unreadable_file' : !!systemCodeOf(error);
}

/** Records what is new and counts it. A record that the log refuses becomes a problem. */
export async function store(
  context: SessionContext,
  drafts: EventDraft[],
  report: FileReport,
): Promise<void> {
  try {
    const { length } = await recordOnce(context, drafts);
    report.imported += length;
    report.skipped += drafts.length - length;
  } catch (error) {
    const { code, message } = toZaxyError(error);
    if (code !== 'invalid_request' && code !== 'limit_exceeded') throw error;
    if (drafts.length === 1) {
      addProblem(report, 0, `record ${String(drafts[0]?.payload.record_id)}: ${message}`);
      return;
    }
    // Halving finds the record that the log refuses, and takes the rest.
    await store(context, drafts.slice(0, drafts.length >> 1), report);
    await store(context, drafts.slice(drafts.length >> 1), report);
  }
}
