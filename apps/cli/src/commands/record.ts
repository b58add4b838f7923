import { invalidRequest, isObject, MAX_PAYLOAD_BYTES, messageOf } from '@zaxy/eventloom';
import { payloadTooLarge } from '@zaxy/eventloom';
import type { Appended } from '@zaxy/memory';
import type { Command } from 'commander';
import { memoryCommand, withSession, type CommonFlags } from '../command.js';
import { readStdin } from '../input.js';
import { oneLine, report, warn } from '../output.js';

interface AppendFlags extends CommonFlags {
  eventType?: string;
  payload?: string;
  actor: string;
  private?: boolean;
}

interface InvalidateFlags extends CommonFlags {
  entityName?: string;
  entityType?: string;
  invalidAt?: string;
  reason?: string;
}

const EXAMPLE = `For example: zaxy memory append decision.made '{"decision": "Use SQLite"}'`;

/** Parsing 8 MiB of empty objects would take 200 MB, only for the log to refuse them. */
function refuseSwarm(text: string): void {
  let brackets = 0;
  for (const character of text) if ('{}[]'.includes(character)) brackets++;
  if (brackets > MAX_PAYLOAD_BYTES) throw payloadTooLarge();
}

async function readPayload(given: string | undefined): Promise<Record<string, unknown>> {
  if (given === undefined && process.stdin.isTTY)
    throw invalidRequest('The payload is missing.', EXAMPLE);
  const text = given === undefined || given === '-' ? await readStdin() : given;
  refuseSwarm(text);
  try {
    return JSON.parse(text) as Record<string, unknown>;
  } catch (error) {
    throw invalidRequest(`The payload is not JSON: ${messageOf(error)}`, EXAMPLE);
  }
}

function describeAppend({
  citation,
  masked = [],
  superseded = [],
  similar = [],
}: Appended): string[] {
  return [
    citation,
    ...masked.map((path) => `  masked a secret in ${oneLine(path)}`),
    ...superseded.map((fact) => `  supersedes ${oneLine(fact.entity_name)} (${fact.citation})`),
    ...similar.map(
      (fact) =>
        `  resembles ${oneLine(fact.entity_name)} (${fact.citation}), which is still current`,
    ),
  ];
}

export function addRecord(memory: Command): void {
  memoryCommand(memory, 'append', 'record an event, such as a decision')
    .argument('[type]', 'the event type, such as decision.made')
    .argument('[json]', 'the payload, a JSON object (default: read from standard input)')
    .option('--event-type <type>', 'the same as [type]')
    .option('--payload <json>', 'the same as [json]')
    .option('--actor <name>', 'the name to record the event under', 'user')
    .option('--private', 'keep it, and its later versions, out of every sync')
    .action(async (given: string | undefined, json: string | undefined, flags: AppendFlags) => {
      const type = flags.eventType ?? given;
      if (type === undefined) throw invalidRequest('The event type is missing.', EXAMPLE);
      const payload = await readPayload(flags.payload ?? (flags.eventType ? given : json));
      if (flags.private && isObject(payload)) payload.private = true;
      await withSession(flags, async (session) => {
        const result = await session.append({ type, actor: flags.actor, payload });
        warn(...(result.warnings ?? []));
        report(flags, result, describeAppend);
      });
    });

  memoryCommand(
    memory,
    'invalidate',
    'mark a fact or a passage as no longer true; its history stays in the log',
  )
    .argument('[name-or-citation]', "a fact's name, or a citation such as e12#3fa9")
    .option('--entity-name <name>', 'the same as [name-or-citation]')
    .option('--entity-type <type>', 'the type of the fact, if several facts have the same name')
    .option('--invalid-at <time>', 'when it stopped being true (default: now)')
    .option('--reason <text>', 'why it is no longer true')
    .action((name: string | undefined, flags: InvalidateFlags) =>
      withSession(flags, async (session) => {
        const result = await session.invalidate({ entityName: name, ...flags, actor: 'user' });
        const { entity_name: entity, citation } = result.invalidated;
        report(
          flags,
          result,
          () => `Invalidated ${oneLine(entity)} (${citation}) from ${result.invalid_at}.`,
        );
      }),
    );
}
