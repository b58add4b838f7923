import { excerpt } from '@zaxy/checkout';
import { holdsAt } from '@zaxy/projection';
import type { Hit, Lane } from '@zaxy/retrieval';
import { singleLine, textTerms } from '@zaxy/text';
import { checkCount, MAX_LIMIT } from '../base/arguments.js';
import { NOTE_TYPE } from '../base/note-content.js';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import { find, toFindRequest } from '../recall/find.js';
import type { ModelledResult } from '../semantic/search.js';
import { chunksIn } from '../vectors/pending.js';
import { toNote, type ListedNote, type Note } from './read.js';

export interface NoteSearchOptions {
  /** Default: 10. */
  limit?: number;
  /** Also return each note's whole body and its metadata. */
  full?: boolean;
}

export interface FoundNote extends ListedNote, Partial<Pick<Note, 'body' | 'metadata'>> {
  score: number;
  lanes: Lane[];
}

export interface NoteSearch {
  namespace: string;
  /** Best first. */
  results: FoundNote[];
  warnings: string[];
}

const SNIPPET_CHARACTERS = 300;

/** The part of the body that holds the question's words, or else the one nearest in meaning. */
function snippetOf(body: string, { event }: Hit, { termWeights, lane }: ModelledResult): string {
  const byWords = excerpt(singleLine(body), termWeights, SNIPPET_CHARACTERS);
  const chunk = lane?.nearness?.nearestChunk(event.seq);
  const hasWords = [...textTerms(byWords)].some((term) => termWeights.has(term));
  if (hasWords || !chunk) return byWords;
  const [chunks, text] = [chunksIn(event), body.replace(/\s+/g, ' ')];
  // The last chunk may be the title.
  return text.includes(chunks[chunk] ?? '\n') ? `…${singleLine(chunks[chunk] ?? '')}` : byWords;
}

function modelWarnings({ lane, vectorCoverage }: ModelledResult): string[] {
  if (!lane?.otherModels.size || !vectorCoverage) return [];
  return [
    `This namespace also has vectors of another model, ${[...lane.otherModels].join(' and ')}. ` +
      `They are never compared with those of ${vectorCoverage.model}. Give all hosts one model.`,
  ];
}

/** Ranks the current notes alone, by every lane that a checkout uses. */
export async function searchNotes(
  context: SessionContext,
  query: string,
  { limit = 10, full = false }: NoteSearchOptions = {},
): Promise<NoteSearch> {
  const request = toFindRequest(query, checkCount(limit, 'limit', MAX_LIMIT), {});
  const found = await context.read((ledger) => {
    const [versions, present] = [new Set(ledger.seqsOfType(NOTE_TYPE)), presentOf(ledger)];
    const among = (seq: number): boolean => {
      const fact = versions.has(seq) ? ledger.fact(seq) : undefined;
      return fact !== undefined && holdsAt(fact, present);
    };
    return find(context, ledger, { ...request, among });
  });
  const results = found.hits.flatMap((hit): FoundNote[] => {
    const note = hit.fact && toNote(context.id, hit.fact, hit.event, hit.untrusted);
    if (!note) return [];
    const { namespace, body, metadata, ...listed } = note;
    const score = Math.round(hit.score * 1000) / 1000;
    const shown = { snippet: snippetOf(body, hit, found), score, lanes: hit.lanes };
    return [{ ...listed, ...shown, ...(full ? { body, metadata } : {}) }];
  });
  const warnings = [...found.warnings, ...modelWarnings(found), ...context.takeNotices()];
  return { namespace: context.id, results, warnings };
}
