import { RecordList } from '@zaxy/segments';
import type { Sighting } from './sighting.js';

export type Purpose = 'test' | 'check' | 'lint' | 'typecheck' | 'format' | 'build' | 'run';

export interface JobRun extends Sighting {
  job: string;
  purpose: Purpose;
  passed: boolean;
}

export interface Failure extends Sighting {
  /** The signatures of its errors, the likeliest cause first. */
  errors: string[];
}

/** One thing that a sentence asks for, or asks not to have. */
export interface Wish {
  terms: string[];
  /** Those of the terms that say where it holds. */
  scope?: string[];
  isRefusal?: true;
}

/** A sentence in which the user tells the agent what to do. */
export interface Request extends Sighting {
  text: string;
  wishes: Wish[];
  /** It is put as a preference, and so counts even when said once. */
  isStated?: true;
  /** It is a rule already, and only overrules or repeats others. */
  isRule?: true;
}

/** A lesson that the user accepted or dismissed. */
export interface Settled {
  seq: number;
  id: string;
  /** The digest of an instruction's sentence. */
  sentence?: string;
  isAccepted?: true;
}

/** The human turns of a finished page. */
export interface Reflection {
  seq: number;
  turns: number[];
}

/** A fact that names files, or an event that may have taken edits back. */
export interface Concern {
  seq: number;
  paths?: string[];
}

export interface Edit {
  seq: number;
  path: string;
}

/** By conversation code, and by the file's own name. */
export const EDITS_IN = new RecordList<Edit>('edits-in');
export const EDITS_OF = new RecordList<Edit>('edits-of');
export const STATED = 'stated';
export const JOB_RUNS = new RecordList<JobRun>('job');
export const FAILURES = new RecordList<Failure>('failure');
/** By signature: the passing runs that printed it too. */
export const HARMLESS = new RecordList<number>('harmless');
/** Under `STATED` those that are, so that no number of plain ones pushes them out. */
export const REQUESTS = new RecordList<Request>('request');
/** The words of a turn on which a rule rests. */
export const QUOTED = new RecordList<{ seq: number; turn: number; text: string }>('quoted');
export const SETTLED = new RecordList<Settled>('settled');
export const REFLECTIONS = new RecordList<Reflection>('reflection');
export const FILE_FACTS = new RecordList<Concern>('file-fact');
export const REVERSALS = new RecordList<Concern>('reversal');
/** By conversation code: the first event that marks it as a script's. */
export const SCRIPTED = new RecordList<number>('scripted');
/** Sequence numbers, as 32-bit integers. */
export const HUMAN_TURNS = 'human-turns';
