import { formatTime, sha256, type EventDraft } from '@zaxy/eventloom';
import type { History, Question } from '../model.js';
import * as WORDS from './coding-words.js';

const START = Date.UTC(2025, 0, 6);
const [HOUR, DAY] = [3_600_000, 86_400_000];

type Labels = Pick<Question, 'answer' | 'asOf' | 'stale'> & { evidence: string[] };

/** A project's events and questions. The same seed gives the same project. */
class Project {
  readonly events: { time: number; draft: EventDraft }[] = [];
  readonly questions: Question[] = [];
  private draws = 0;
  private tasks = 0;

  constructor(private readonly seed: number) {}

  below(bound: number): number {
    return parseInt(sha256(`${this.seed}:${this.draws++}`).slice(0, 8), 16) % bound;
  }

  pick(items: readonly string[]): string {
    return items[this.below(items.length)] ?? '';
  }

  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.below(left.length), 1));
  }

  newTaskId(): string {
    return `T-${1000 + this.tasks++}`;
  }

  /** Returns the record's id. */
  record(time: number, type: string, payload: Record<string, unknown>): string {
    const id = `coding:${this.events.length}`;
    const placed = { ...payload, observed_at: formatTime(time), record_id: id };
    this.events.push({ time, draft: { type, actor: 'assistant', payload: placed } });
    return id;
  }

  ask(type: string, text: string, { evidence, ...labels }: Labels): void {
    this.questions.push({
      ...labels,
      id: `${type}-${this.questions.length}`,
      type,
      text,
      kind: evidence.length > 0 ? 'answerable' : 'abstention',
      evidence: evidence.map((id) => [id]),
    });
  }
}

/** A choice that is reversed up to three times. Half of the reversals do not name their subject. */
function decide(project: Project, service: string, need: string, options: string[]): void {
  const choices = project.shuffled(options).slice(0, 1 + project.below(4));
  const versions: { id: string; time: number; choice: string; decision: string }[] = [];
  for (const choice of choices) {
    const last = versions.at(-1);
    const time = (last?.time ?? START) + (10 + project.below(60)) * DAY;
    const decision =
      last && project.below(2) === 0
        ? `ADR-${project.events.length}: replace ${last.choice} with ${choice}`
        : `Use ${choice} as the ${need} of the ${service} service`;
    const payload = {
      decision,
      rationale: project.pick(WORDS.REASONS),
      supersedes: last?.decision,
    };
    versions.push({ id: project.record(time, 'decision.made', payload), time, choice, decision });
  }
  const labels = (at: number): Labels => ({
    answer: versions[at]?.choice,
    evidence: versions.slice(at, at + 1).map(({ id }) => id),
    stale: versions.toSpliced(at, 1).map(({ id }) => id),
  });
  const type = versions.length > 1 ? 'reversed' : 'standing';
  project.ask(type, `Which ${need} does ${service} run on?`, labels(versions.length - 1));
  if (versions.length === 1) return;
  const then = project.below(versions.length - 1);
  const asOf = formatTime((versions[then]?.time ?? 0) + 2 * DAY);
  project.ask('as-of', `What ${need} had we chosen for ${service}?`, { ...labels(then), asOf });
}

/** A goal with three tasks. Each edits a file and runs its tests, and one such run fails. */
function pursue(project: Project, service: string, aim: string): void {
  const title = `${aim} in ${service}`;
  let time = START + project.below(280) * DAY;
  const step = (type: string, payload: Record<string, unknown>): string =>
    project.record((time += HOUR), type, payload);
  const goal = step('goal.created', { title });
  const failing = project.below(3);
  const edits = project
    .shuffled(WORDS.CHORES)
    .slice(0, 3)
    .map((summary, at) => {
      const taskId = project.newTaskId();
      const stem = `src/${project.pick(WORDS.MODULES)}/m${project.events.length}`;
      const [path, command] = [`${stem}.ts`, `npx vitest run ${stem}.test.ts`];
      step('task.proposed', { taskId, summary, goalTitle: title });
      const edit = step('file.edit.applied', { taskId, path, summary });
      if (at === failing) {
        const stderr = project.pick(WORDS.FAILURES);
        const run = step('command.completed', { taskId, command, exit_code: 1, stderr });
        const question = `Which command failed while we worked to ${title.toLowerCase()}?`;
        project.ask('goal-to-failure', question, { answer: command, evidence: [run] });
        project.ask('file-to-goal', `What goal was ${path} changed for?`, {
          answer: title,
          evidence: [goal],
        });
      }
      step('command.completed', { taskId, command, exit_code: 0 });
      if (project.below(4) > 0) step('task.completed', { taskId, summary, goalTitle: title });
      return edit;
    });
  project.ask('goal-to-files', `Which files did we modify to ${title.toLowerCase()}?`, {
    evidence: edits,
  });
}

/** Talk that shares its words with the questions and answers none of them. */
function chat(project: Project, service: string, need: string): void {
  const time = START + project.below(280) * DAY;
  const conversation = `chat-${project.events.length}`;
  const turns = {
    user: `The ${service} ${need} looked slow this morning. Did a command fail?`,
    assistant: `I checked the ${need} metrics of ${service}: nothing failed, and no files changed.`,
  };
  for (const [role, content] of Object.entries(turns))
    project.record(time, 'transcript.turn', { role, content, conversation });
}

/** A coding project with reversed decisions, and goals that only links tie to files and commands. */
export function codingProject(seed: number): History {
  const project = new Project(seed);
  for (const service of WORDS.SERVICES) {
    for (const [need, options] of Object.entries(WORDS.NEEDS)) {
      decide(project, service, need, options);
      chat(project, service, need);
    }
    for (const aim of project.shuffled(WORDS.AIMS).slice(0, 3)) pursue(project, service, aim);
    const question = `Which ${project.pick(WORDS.STRANGERS)} did we choose for ${service}?`;
    project.ask('unknown', question, { evidence: [] });
  }
  const events = project.events.toSorted((a, b) => a.time - b.time).map(({ draft }) => draft);
  return { content: { events }, questions: project.shuffled(project.questions) };
}
