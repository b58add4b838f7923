import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cursorFolderOf } from '@zaxy/agents';
import { ERASURE_EVENT, FileLog, setAsideFiles, toZaxyError, ZaxyError } from '@zaxy/eventloom';
import { scopeOf } from '@zaxy/projection';
import { EMBEDDED, gitBackupPathOf, openFileLogs, replacedLogs } from '@zaxy/workspace';
import { withDeadline } from '@zaxy/workspace';
import type { SessionContext } from '../context/context.js';
import { containing } from '../history/text-match.js';
import { copyLog } from '../transfer/copy-log.js';

const STORE_DEADLINE_MS = 10_000;

/** Half a line of JSON as text, as far as a search needs it. */
function unescaped(json: string): string {
  return json.replace(
    /\\(?:u([0-9a-f]{4})|(.))/gi,
    (_, code: string | undefined, letter: string) => {
      if (code) return String.fromCharCode(parseInt(code, 16));
      return 'nrt'.includes(letter) ? ' ' : letter;
    },
  );
}

/** The set-aside files that hold the text, after setting aside a torn line that is still in the log. */
export async function tornLinesWith(
  { log, id, services }: SessionContext,
  text: string,
): Promise<string[]> {
  if (log instanceof FileLog) await log.setAsideTornTail();
  const holds = containing(text);
  return setAsideFiles(services.settings.eventloomPath, id).filter((path) =>
    holds(unescaped(readFileSync(path, 'utf8'))),
  );
}

/**
 * A cursor holds recent prompts and calls. Without it, its transcript is read again. With no text
 * to look for, all go.
 */
export function removeCursorsWith(context: SessionContext, text: string | undefined): void {
  const folder = cursorFolderOf(context.indexPath);
  const holds = text === undefined ? undefined : containing(text);
  // A draft is renamed at any moment, so it is left to the process that writes it.
  const names = existsSync(folder) ? readdirSync(folder).filter((n) => !n.endsWith('.tmp')) : [];
  for (const path of names.map((name) => join(folder, name)))
    if (!holds || holds(unescaped(readFileSync(path, 'utf8')))) rmSync(path, { force: true });
}

/** A file that was pushed to the database is still on this host, perhaps with events of its own. */
async function updateFileCopy(context: SessionContext): Promise<string[]> {
  const { log, id, services } = context;
  if (log instanceof FileLog) return [];
  const consequence = 'The log file on this machine may still hold the content.';
  try {
    const file = openFileLogs(services.settings, (message) => context.notice(message)).open(id);
    if (!(await file.head()) || (await copyLog(log, file)).target_ahead_by === 0) return [];
    return [
      `${consequence} It has events that the database lacks. Run \`zaxy push\`, then forget again.`,
    ];
  } catch (error) {
    return [`${consequence} ${toZaxyError(error).message}`];
  }
}

/** They are kept for events that the log lacks, so only the user can let them go. */
function replacedCopies({ id, services }: SessionContext): string[] {
  const backupFolder = gitBackupPathOf(services.settings.eventloomPath);
  return (backupFolder ? replacedLogs(backupFolder, id) : []).map(
    (path) =>
      `An old copy of the log may still hold the content. Check it, then delete it: ${path}`,
  );
}

async function emptyStore(context: SessionContext): Promise<void> {
  const late = (): ZaxyError =>
    new ZaxyError('backend_unavailable', 'It does not answer.', { remediation: 'Start it.' });
  const reset = async (): Promise<void> => {
    // Its files are gone by now, and a server may be busy filling new ones.
    if ((await context.services.backend.name()) === EMBEDDED) return;
    const [store, scope] = [await context.services.backend.open(), await scopeOf(context.log)];
    if (scope) await store?.reset(scope, { scrub: true });
  };
  try {
    await withDeadline(reset(), STORE_DEADLINE_MS, late);
  } finally {
    context.followInBackground();
  }
}

/**
 * Takes the erasures so far out of all that is derived from the log. One step's failure does not
 * stop the next. Returns a sentence for each place that may still hold the content.
 */
export async function cleanUp(context: SessionContext): Promise<string[]> {
  const otherLogs = [...(await updateFileCopy(context)), ...replacedCopies(context)];
  const erasure = await context.read((ledger) => ledger.latest(ERASURE_EVENT));
  if (!erasure) return otherLogs;
  const vectorsGone = await context.read((ledger) => context.vectors.dropErased(ledger));
  const pending = vectorsGone ? [] : ['The vector cache could not be cleared.'];
  const attempt = async (work: Promise<void>, consequence: string): Promise<void> => {
    try {
      await work;
    } catch (error) {
      pending.push(`${consequence} ${toZaxyError(error).message}`);
    }
  };
  await attempt(
    context.erasedCaches.removeAfter(erasure, { again: true }),
    'A cache may still hold the content; run the same command again.',
  );
  await attempt(
    emptyStore(context),
    `The ${await context.services.backend.name()} backend may still hold the content. The next checkout or \`zaxy reproject\` that reaches it removes the content.`,
  );
  if (pending.length === 0 && !context.services.longLived) {
    await context.projector.level().catch((error: unknown) => {
      context.notice(
        `The content was erased from the backend, but rebuilding its graph failed and will be retried: ${toZaxyError(error).message}`,
      );
    });
  }
  return [...otherLogs, ...pending];
}
