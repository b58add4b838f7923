import { tryParseCitation } from '@zaxy/eventloom';
import { textField } from '@zaxy/projection';
import { quotesOf } from '@zaxy/projection/internal';
import { PassageTable } from '@zaxy/retrieval';
import { labelCode } from '@zaxy/retrieval/internal';
import type { SessionContext } from '../context/context.js';
import { resolveCitation } from '../history/resolve-citation.js';
import { summaryOfTalk, talksOf } from './catalogue.js';
import { readingsOf } from './readings.js';

/** Where an event belongs in a transcript. */
export interface Place {
  conversation: string;
  seq: number;
  /** False if the event names no conversation, and this is only the one that was under way. */
  is_certain: boolean;
}

/** An agent appends within a turn, and so soon after that turn's last recorded step. */
const [NEAR_MS, NEAR_EVENTS] = [10 * 60_000, 50];

/** An agent's facts name no conversation, so they go by what they quote, or else by their time. */
export function placeOf(context: SessionContext, citation: string): Promise<Place | null> {
  return context.read(async (ledger) => {
    const { seq, payload } = await resolveCitation(context, citation);
    const { conversationOf, columns } = PassageTable.of(ledger);
    const talks = talksOf(ledger);
    const distance = (other: number): number =>
      Math.abs((columns.time[other] ?? 0) - (columns.time[seq] ?? 0));
    const code = labelCode(textField(payload, 'conversation'));
    const own = [...talks.values()].find((talk) => talk.code === code);
    const quoted = tryParseCitation(quotesOf(payload)?.[0]?.citation ?? '')?.seq;
    const before = Array.from({ length: NEAR_EVENTS }, (_, at) => seq - at - 1).find(
      (other) => conversationOf[other] && distance(other) < NEAR_MS,
    );
    const talk = own ?? talks.get(conversationOf[quoted ?? before ?? 0] ?? 0);
    if (!talk) return null;
    const isShown =
      conversationOf[seq] ||
      readingsOf(ledger).some((each) => each.seq === seq && each.code === talk.code);
    const nearest = (): number =>
      talk.seqs.reduce((best, each) => (distance(each) < distance(best) ? each : best));
    return {
      conversation: (await summaryOfTalk(context, ledger, talk)).id,
      seq: isShown ? seq : (quoted ?? nearest()),
      is_certain: !!own || quoted !== undefined,
    };
  });
}
