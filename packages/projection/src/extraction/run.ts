import type { EventDraft } from '@zaxy/eventloom';

export interface CommandRun {
  command: string;
  outcome: string;
  output: string;
}

const OUTPUT_FIELDS = ['stdout_excerpt', 'stderr_excerpt', 'stdout', 'stderr'];

/** The run that an event records, as capture made it or as it was reread. */
export function runOf({ type, payload }: Omit<EventDraft, 'actor'>): CommandRun | undefined {
  const { command, outcome } = payload;
  if (type !== 'command.completed' || typeof command !== 'string') return undefined;
  const printed = OUTPUT_FIELDS.map((field) => payload[field]);
  const output = printed.filter((text) => typeof text === 'string' && text).join('\n');
  return { command, outcome: typeof outcome === 'string' ? outcome : '', output };
}
