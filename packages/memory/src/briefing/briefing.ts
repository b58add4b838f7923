import { buildPrompt, countTokens, inert, renderLine, toWorkingSet } from '@zaxy/checkout';
import type { Item, Prompt, WorkingSet } from '@zaxy/checkout';
import { knownDamage } from '@zaxy/segments';
import { clip } from '@zaxy/text';
import { currentBranch } from '@zaxy/workspace';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import { staleMarks } from '../history/file-hashes.js';
import { readStoppingPoint } from './stopping-point.js';
import { BOOTSTRAP_QUOTAS, readWorkingSet } from './working-set.js';

const FORKED =
  'The log is forked, as after a git merge. Rules may be missing here until the user runs `zaxy repair`.';
const STOPPED_HEADING = '## Where We Stopped\n';
const STOPPED_SHARE = 0.35;
const STOPPED_CHARACTERS = { user: 400, assistant: 700, other: 160 };

/** `items` come newest first, and are shown oldest first. */
function stoppedSection(
  items: readonly Item[],
  maxTokens: number,
  branch: string | undefined,
): { text: string; tokens: number; seqs: number[] } {
  let tokens = countTokens(STOPPED_HEADING);
  const fitting = items.flatMap((item) => {
    const { role, text } = item.passage;
    const length = STOPPED_CHARACTERS[role === 'user' || role === 'assistant' ? role : 'other'];
    const line = `${renderLine(item, clip(inert(text), length), { branch })}\n`;
    const cost = countTokens(line);
    if (tokens + cost > maxTokens) return [];
    tokens += cost;
    return { line, seq: item.event.seq };
  });
  if (fitting.length === 0) return { text: '', tokens: 0, seqs: [] };
  const text = STOPPED_HEADING + fitting.reduce((later, { line }) => line + later, '');
  return { text, tokens, seqs: fitting.map(({ seq }) => seq) };
}

/** A notice may take half of the budget at most. */
function noticeLine(notice: string, maxTokens: number): string {
  return notice && countTokens(`${notice}\n`) <= maxTokens / 2 ? `${notice}\n` : '';
}

/** The working set and where the last conversation stopped. It opens no store. */
export async function briefing(
  context: SessionContext,
  budget: number,
  conversation?: string,
): Promise<{
  text: string;
  notice: string;
  shown: number[];
  upTo: number;
  workingSet: WorkingSet;
}> {
  const { repository } = context.services.settings;
  const branch = repository && currentBranch(repository);
  const { items, lastItems, upTo, isForked } = await context.read(async (ledger) => {
    const present = presentOf(ledger);
    return {
      items: await readWorkingSet(context.log, ledger, present, BOOTSTRAP_QUOTAS),
      lastItems: await readStoppingPoint(context.log, ledger, present, { branch, conversation }),
      upTo: ledger.upTo,
      isForked: knownDamage(ledger.map).some(({ forked }) => forked),
    };
  });
  await context.recordActivity('memory.bootstrap.shown', { activity: 'bootstrap' }, upTo === 0);

  const notices = [context.trust.notice() ?? [], isForked ? FORKED : []].flat().join('\n');
  const notice = noticeLine(notices, budget);
  const maxTokens = budget - countTokens(notice);
  const annotate = staleMarks(context.services);
  const promptOf = (workingSet: Item[], tokens: number): Prompt =>
    buildPrompt({
      hits: [],
      termWeights: new Map(),
      workingSet,
      maxTokens: tokens,
      branch,
      annotate,
    });
  // Standing rules come before all else.
  const rules = items.filter(({ fact }) => fact?.entity.type === 'rule');
  const room = Math.min(maxTokens * STOPPED_SHARE, maxTokens - promptOf(rules, maxTokens).tokens);
  const stopped = stoppedSection(lastItems, room, branch);
  const prompt = promptOf(items, maxTokens - stopped.tokens);
  return {
    text: notice + prompt.text + stopped.text,
    notice,
    shown: [...prompt.workingSet.map(({ item }) => item.event.seq), ...stopped.seqs],
    upTo,
    workingSet: toWorkingSet(context.id, items, prompt),
  };
}
