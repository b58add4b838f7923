import { storedText } from '@zaxy/agents';
import { personalOf } from '@zaxy/capture/internal';
import { ERASURE_EVENT, maskSecrets, messageOf, PERSONAL, shortCitation } from '@zaxy/eventloom';
import { tryParseTime, type EventDraft } from '@zaxy/eventloom';
import type { Fact, Ledger } from '@zaxy/projection';
import { UNDONE_EVENT } from '@zaxy/projection/internal';
import { hasPersonalMemory } from '@zaxy/workspace';
import type { SessionContext } from '../context/context.js';
import { recordOnce } from './record.js';

const BEFORE_ERASURE =
  'A "Remember everywhere:" prompt from before the last erasure in personal memory was passed over, in case it is what was erased. If you want that rule, say it again.';

const saidAt = ({ payload }: EventDraft): number => tryParseTime(payload.observed_at) ?? Infinity;

const versionsOf = (rule: EventDraft, ledger: Ledger): Fact[] =>
  ledger.versions(storedText(rule) ?? '', 'rule');

/** A conversation that is read late may have said what the user has taken back since. */
function wasRetiredSince(rule: EventDraft, ledger: Ledger): boolean {
  const versions = versionsOf(rule, ledger);
  return (
    versions.length > 0 &&
    versions.every(({ validTo }) => validTo !== null) &&
    versions.some(({ validTo }) => (validTo ?? 0) > saidAt(rule))
  );
}

/** What was erased is not known, so any later erasure counts. */
function mayHaveBeenErased(rule: EventDraft, ledger: Ledger): boolean {
  const erasedAt = tryParseTime(ledger.latest(ERASURE_EVENT)?.timestamp) ?? -Infinity;
  return erasedAt > saidAt(rule) && versionsOf(rule, ledger).length === 0;
}

const isRecorded = (id: unknown, ledger: Ledger): boolean =>
  ledger.hasImported(maskSecrets(String(id)));

async function addRules(personal: SessionContext, rules: readonly EventDraft[]): Promise<void> {
  const { standing, doubtful } = await personal.read((ledger) => {
    const unread = rules.filter(
      (rule) => !isRecorded(rule.payload.record_id, ledger) && !wasRetiredSince(rule, ledger),
    );
    const erased = unread.filter((rule) => mayHaveBeenErased(rule, ledger));
    return { standing: unread.filter((rule) => !erased.includes(rule)), doubtful: erased };
  });
  if (doubtful.length > 0) personal.notice(BEFORE_ERASURE);
  for (const event of await recordOnce(personal, standing)) {
    const citation = shortCitation({ ...event, project: PERSONAL });
    personal.notice(`A "Remember everywhere:" prompt of a transcript is now the rule ${citation}.`);
  }
}

/** A prompt that the user rolled back takes its rule along. The record of that is named after the prompt's. */
async function undoRules(personal: SessionContext, undone: readonly EventDraft[]): Promise<void> {
  const own = await personal.read((ledger) =>
    undone.filter(({ payload }) =>
      isRecorded(String(payload.record_id).replace(/#undone$/, ''), ledger),
    ),
  );
  await recordOnce(personal, own);
}

/**
 * Stores the rules of "Remember everywhere:" turns, each once. Only for the transcripts of this
 * user's own clients: a file that is imported may be anyone's.
 */
export async function recordPersonalRules(
  context: SessionContext,
  drafts: readonly EventDraft[],
): Promise<void> {
  const { workspaces } = context.services;
  const rules = personalOf(drafts).flatMap(({ draft }) => draft ?? []);
  const undone = drafts.filter(({ type }) => type === UNDONE_EVENT);
  const isConcerned = rules.length > 0 || (undone.length > 0 && hasPersonalMemory());
  if (!isConcerned || !workspaces.reachesPersonal) return;
  try {
    await workspaces.visit(context, { project: PERSONAL }, async (personal) => {
      await addRules(personal, rules);
      await undoRules(personal, undone);
    });
  } catch (error) {
    context.notice(`A personal rule could not be stored: ${messageOf(error)}`);
  }
}
