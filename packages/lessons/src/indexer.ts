import { tryParseCitation, type LogEvent } from '@zaxy/eventloom';
import { textField, textList, type Extraction } from '@zaxy/projection';
import { extractAll, isAgentsRule, quotesOf, type CommandRun } from '@zaxy/projection/internal';
import { ASKS_TO_REVERT, DISCARDING_COMMAND, labelCode } from '@zaxy/retrieval/internal';
import type { Indexer, SegmentMap } from '@zaxy/segments';
import { ANALYSIS_VERSION } from '@zaxy/text';
import { REMEMBER_EVERYWHERE } from '@zaxy/text/internal';
import { DISMISSAL_EVENT, REFLECTION_EVENT } from './base/event-types.js';
import type { Sighting } from './base/sighting.js';
import * as tables from './base/tables.js';
import { isNarrow, isPortable, jobsOf } from './commands/jobs.js';
import { fileNameOf, pathsIn, toName } from './files/paths.js';
import { isHumanTurn, ownSentences } from './instructions/own-words.js';
import { readSentence } from './instructions/wishes.js';
import { errorsOf } from './traps/errors.js';

const MAX_JOB_LENGTH = 160;
const MAX_PATH_LENGTH = 300;
const OPENING_CHARACTERS = 200;
/** These hold a person's life and not a project's work. */
const CHAT_SOURCES = new Set(['chat', 'chatgpt', 'claude.ai']);
const FILE_FACT_TYPES = new Set(['rule', 'decision', 'preference', 'issue']);

function noteRun(run: CommandRun, seen: Sighting, map: SegmentMap): void {
  const passed = run.outcome === 'passed';
  if (!passed && run.outcome !== 'failed') return;
  const jobs = jobsOf(run.command);
  // Of several steps, the outcome does not say which one failed. After `||` one may have.
  const isTold = passed ? !run.command.includes('||') : jobs.length === 1;
  for (const job of isTold ? jobs : []) {
    const { text, purpose } = job;
    if (purpose && text.length <= MAX_JOB_LENGTH && isPortable(text) && !isNarrow(job))
      tables.JOB_RUNS.append(map, '', { ...seen, job: text, purpose, passed });
  }
  // `git revert` takes back a commit, which may be any.
  if (passed && DISCARDING_COMMAND.test(run.command.replaceAll('git revert', '')))
    tables.REVERSALS.append(map, '', seen);
  if (passed && !jobs.some(({ purpose }) => purpose)) return;
  const errors = errorsOf(run).map(({ signature }) => signature);
  if (passed) for (const error of errors) tables.HARMLESS.append(map, error, seen.seq);
  else if (errors.length > 0) tables.FAILURES.append(map, '', { ...seen, errors });
}

function noteEdit({ payload }: LogEvent, { seq, talk }: Sighting, map: SegmentMap): void {
  const path = textField(payload, 'path')?.slice(-MAX_PATH_LENGTH) ?? '';
  tables.EDITS_IN.append(map, talk, { seq, path });
  tables.EDITS_OF.append(map, fileNameOf(path), { seq, path });
}

function noteRequests(event: LogEvent, words: string, seen: Sighting, map: SegmentMap): void {
  const isRule = event.type === 'rule.declared';
  for (const text of ownSentences(words)) {
    const { wishes, isStated } = readSentence(text);
    if (wishes.length === 0) continue;
    tables.REQUESTS.append(map, isRule || isStated ? tables.STATED : '', {
      ...seen,
      text,
      wishes,
      isStated: isRule || isStated || undefined,
      isRule: isRule || undefined,
    });
  }
}

function noteFact(event: LogEvent, { assertion }: Extraction, map: SegmentMap): void {
  if (!assertion || !FILE_FACT_TYPES.has(assertion.entity.type)) return;
  const { files, path } = event.payload;
  const named = [...textList(files), ...textList(path), ...pathsIn(assertion.summary)];
  const paths = [...new Set(named.map(toName))].filter(Boolean);
  if (paths.length > 0) tables.FILE_FACTS.append(map, '', { seq: event.seq, paths });
}

function noteBookkeeping({ type, seq, payload }: LogEvent, map: SegmentMap): void {
  const id = textField(payload, 'lesson_id');
  if (id && type === DISMISSAL_EVENT)
    tables.SETTLED.append(map, '', { seq, id, sentence: textField(payload, 'sha256') });
  if (type === 'rule.declared') {
    if (id) tables.SETTLED.append(map, '', { seq, id, isAccepted: true });
    for (const { citation, text } of quotesOf(payload) ?? [])
      tables.QUOTED.append(map, '', { seq, turn: tryParseCitation(citation)?.seq ?? 0, text });
  }
  if (type === REFLECTION_EVENT && Array.isArray(payload.seqs))
    tables.REFLECTIONS.append(map, '', {
      seq,
      turns: payload.seqs.filter((each) => typeof each === 'number'),
    });
}

/** Notes what lessons are drawn from. The drawing is done when they are read, so that they age. */
export const lessonIndexer: Indexer = {
  version: `4.${ANALYSIS_VERSION}`,
  index(events, map) {
    const [extractions, humanTurns] = [extractAll(events), [] as number[]];
    for (const [at, event] of events.entries()) {
      const found = extractions[at] as Extraction;
      const [{ seq, payload }, { passage, run, assertion }] = [event, found];
      const seen = (): Sighting => ({
        seq,
        talk: labelCode(passage?.conversation),
        time: found.from,
      });
      noteBookkeeping(event, map);
      noteFact(event, found, map);
      if (run) noteRun(run, seen(), map);
      if (assertion?.entity.type === 'file_edit') noteEdit(event, seen(), map);
      if (payload.scripted_by && passage && !tables.SCRIPTED.has(map, seen().talk))
        tables.SCRIPTED.append(map, seen().talk, seq);
      if (assertion?.entity.type === 'rule' && !isAgentsRule(event))
        noteRequests(event, assertion.entity.name, seen(), map);
      if (passage?.role !== 'user' || !isHumanTurn(event, passage)) continue;
      humanTurns.push(seq);
      if (passage.form || CHAT_SOURCES.has(textField(payload, 'source') ?? '')) continue;
      // That is a rule in personal memory, and must not live on as a habit once it is retired there.
      if (!REMEMBER_EVERYWHERE.test(passage.text)) noteRequests(event, passage.text, seen(), map);
      if (ASKS_TO_REVERT.test(passage.text.slice(0, OPENING_CHARACTERS)))
        tables.REVERSALS.append(map, '', { seq });
    }
    if (humanTurns.length > 0)
      map.append(tables.HUMAN_TURNS, new Uint8Array(Uint32Array.from(humanTurns).buffer));
  },
};
