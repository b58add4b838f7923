import { inert, type Item } from '@zaxy/checkout';
import { shortCitation, tryParseTime, type LogEvent } from '@zaxy/eventloom';
import { extract, holdsAt, type Fact, type Ledger } from '@zaxy/projection';
import { isAgentsRule, isFromAgent, originOf } from '@zaxy/projection/internal';
import { clip } from '@zaxy/text';
import { localDay } from '@zaxy/text/internal';
import type { Line, Part } from './layout.js';
import { sourceOf, type Source } from './source.js';
import { readItems } from './working-set.js';

/** A start that follows within this time may be the same agent's, or a script's that nobody reads. */
const NAMED_FOR_MS = 24 * 60 * 60 * 1000;
const [RULE_CHARACTERS, REASON_CHARACTERS] = [300, 160];
const ASSURED = 10;
const titleOf = (who: string): string =>
  `The User's Rules That ${who} Retired: tell the user, who may want them back`;

/** What replaces a rule shows in its place. What only retires it would not show at all. */
const isTeammates = (by: LogEvent): boolean =>
  originOf(by)?.isSamePerson === false && !extract(by).assertion;

/** A rule retired before this time has been named for long enough. */
function namedUpTo(ledger: Ledger): number {
  const start = ledger.latest('hook.session_started') ?? ledger.latest('memory.bootstrap.shown');
  return (tryParseTime(start?.timestamp) ?? -Infinity) - NAMED_FOR_MS;
}

/** The rules that an event ended and that nobody has declared again, each with that event. */
function endedRules(ledger: Ledger, at: number): Map<Fact, number> {
  const ended = new Map<Fact, number>();
  for (const fact of ledger.factsOfType('rule')) {
    const by =
      holdsAt(fact, at) || ledger.untrusted(fact.seq) ? null : ledger.ending(fact.seq)?.bySeq;
    if (by && !ledger.holding(fact.entity, at)) ended.set(fact, by);
  }
  return ended;
}

function retiredLine({ event, passage }: Item, by: LogEvent, project: string | undefined): Line {
  const cite = ({ seq, hash }: LogEvent): string => shortCitation({ seq, hash, project });
  const rule = `"${clip(inert(passage.text), RULE_CHARACTERS)}" [${cite(event)}]`;
  const { reason } = by.payload;
  const said = extract(by).passage?.text ?? (typeof reason === 'string' ? reason : '');
  const why = said && `, with "${clip(inert(said), REASON_CHARACTERS)}"`;
  const day = localDay(tryParseTime(by.timestamp) ?? 0);
  const author = originOf(by)?.author;
  const where = author ? ` by ${inert(author)}${isFromAgent(by) ? "'s agent" : ''}` : '';
  // It shows no item: what is retired must not count as told, nor enter a working set.
  return {
    text: `- No longer in force: ${rule}. Retired ${day}${where}${why} [${cite(by)}]`,
    shown: [],
  };
}

async function retiredLines({ log, reader, place }: Source, since: number): Promise<Line[]> {
  const { ledger, at } = reader;
  const ended = [...endedRules(ledger, at)].sort(([, a], [, b]) => b - a);
  const lines: Line[] = [];
  let isOld = false;
  for (const [fact, seq] of ended) {
    // An event may end a rule as of a later day, and an agent's copy may stand in for it a while.
    const hasJustEnded = ledger
      .history(fact.entity.id)
      .some(({ validTo }) => (validTo ?? 0) >= since);
    if (isOld && !hasJustEnded) continue;
    const [by] = await reader.peek([seq]);
    isOld ||= !!by && (tryParseTime(by.timestamp) ?? 0) < since;
    if (isOld && !hasJustEnded) continue;
    if (!by || !(isFromAgent(by) || isTeammates(by)) || !ledger.isIntact(by)) continue;
    const [rule] = await readItems(log, ledger, [fact]);
    // A rule that arrived already retired was never in force here.
    const retiredAt = tryParseTime(originOf(by)?.recordedAt) ?? Infinity;
    if (!rule || isAgentsRule(rule.event) || retiredAt < (tryParseTime(rule.event.timestamp) ?? 0))
      continue;
    lines.push(retiredLine(rule, by, place.project));
  }
  return lines;
}

/** An agent may append without asking, and an append can retire a rule. */
export async function retiredRulesPart(source: Source): Promise<Part> {
  const since = namedUpTo(source.reader.ledger);
  const personal = await source.personal.read((context, ledger) =>
    retiredLines(sourceOf(context, ledger), since),
  );
  const lines = [...(await retiredLines(source, since)), ...(personal ?? [])];
  const title = titleOf(source.reader.ledger.hasReceived ? 'an Agent or a Teammate' : 'an Agent');
  return {
    title: lines.length > 1 ? `${title} (${lines.length} in all)` : title,
    lines,
    assured: ASSURED,
  };
}
