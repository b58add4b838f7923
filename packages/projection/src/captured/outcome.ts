import { endsInComplaint, reportsFailure } from './failures.js';
import { stepsOf, type Step } from './shell.js';

export const OUTCOMES = ['passed', 'failed', 'unknown', 'no_match', 'denied'] as const;

export type Outcome = (typeof OUTCOMES)[number];

export interface Run {
  command: string;
  /** What the client, or else the exit status, says. */
  reported: Outcome;
  exitCode?: number;
  output: string;
}

/** Programs that show text, which may well tell of some other run's failure. */
const VIEWER =
  /^(?:cat|bat|head|tail|less|more|sed|awk|cut|tr|sort|uniq|wc|nl|tee|jq|[ef]?grep|rg|ag|find|fd|ls|tree|diff|echo|printf|cd|pwd|sleep|true|for|export|set|curl|journalctl)$/;
const VIEWING = /^(?:log|logs|show|diff|grep|blame|status|view|api|checks|list)$/;
const SEARCH = /^(?:[ef]?grep|rg|ag|ack|pgrep)$/;
/** These answer "no" with exit status 1, as a search does. */
const COMPARISON = /^(?:diff|cmp|test|\[\[?)$/;
const FILTER = /^(?:head|tail|sort|uniq|cut|cat)$/;
const TIMED_OUT = /^command timed out after|^\[Request interrupted by user/im;
/** `timeout`'s status, and Codex's for a command that it cut off. */
const CUT_OFF: readonly (number | undefined)[] = [124, -1];

export function onlyShows({ program, words }: Step): boolean {
  const hasSubcommands = /^(?:git|gh|glab|docker|kubectl)$/.test(program);
  return hasSubcommands
    ? words.slice(0, 4).some((word) => VIEWING.test(word))
    : VIEWER.test(program);
}

/** Whether a command line does nothing but read, search and list. */
export function onlyLooks(command: string): boolean {
  return stepsOf(command).every(onlyShows);
}

function searches({ program, words }: Step): boolean {
  return SEARCH.test(program) || (program === 'git' && words[0] === 'grep');
}

/** Some clients report success for a search that found nothing, and a pipe always does. */
function foundNothing(steps: readonly Step[], { reported, exitCode, output }: Run): boolean {
  const isSilent = !output.trim();
  if (reported === 'failed') {
    const last = steps.at(-1);
    if (exitCode !== 1 || !last || !(searches(last) || COMPARISON.test(last.program))) return false;
    // After `&&`, the status may be that of the step before.
    const before = steps.slice(0, -1).filter(({ then }) => then === '&&');
    return isSilent || (before.every(onlyShows) && !/No such file|^error\b/im.test(output));
  }
  const source = steps.findLast(({ program }) => !FILTER.test(program));
  const printsMatches = !source?.words.some((word) => /^(?:-[a-z]*q|--quiet|1?>)/.test(word));
  return isSilent && source !== undefined && searches(source) && printsMatches;
}

/** What happened, which an exit status often does not say. Reading it again changes nothing. */
export function outcomeOf(run: Run): Outcome {
  const { reported, exitCode, output } = run;
  if (reported === 'denied') return reported;
  if (reported === 'failed' && (CUT_OFF.includes(exitCode) || TIMED_OUT.test(output)))
    return 'unknown';
  if (reported === 'unknown') return reported;
  const steps = stepsOf(run.command);
  const hidesStatus = steps.slice(0, -1).some((step) => !onlyShows(step) && step.then !== '&&');
  if (!steps.every(onlyShows) && reportsFailure(output)) return 'failed';
  if (hidesStatus && endsInComplaint(output)) return 'failed';
  if (reported === 'no_match' || foundNothing(steps, run)) return 'no_match';
  return reported === 'passed' && steps.at(-1)?.then === '&' ? 'unknown' : reported;
}
