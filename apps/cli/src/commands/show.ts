import { shortCitation, tryParseCitation } from '@zaxy/eventloom';
import type { Neighbour, Shown } from '@zaxy/memory';
import type { Command } from 'commander';
import { memoryCommand, wholeNumber, withSession, type CommonFlags } from '../command.js';
import { describeFact, describeStatus, originMark } from '../history-text.js';
import { oneLine, report } from '../output.js';

const NEIGHBOUR_CHARACTERS = 300;

function describeSeal({ seal, erased_by: erasures }: Shown): string {
  if (seal === 'erased') return `holds; content erased by ${erasures.join(', ')}`;
  return seal === 'intact' ? 'holds' : 'BROKEN: this is not what was recorded. Run `zaxy verify`.';
}

/** Indented, so that no stored line can pass for one of ours. */
function describeField([key, value]: [string, unknown]): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return `    ${oneLine(key)}: ${text.replace(/\r?\n|[\u2028\u2029]/g, '\n      ')}`;
}

function describeNeighbour(neighbour: Neighbour): string {
  const text = oneLine(`${originMark(neighbour)}${neighbour.role}: ${neighbour.text}`);
  const cut = text.length > NEIGHBOUR_CHARACTERS ? '…' : '';
  const broken = neighbour.integrity_ok ? '' : 'SEAL BROKEN ';
  return `  ${shortCitation(neighbour)} ${broken}${text.slice(0, NEIGHBOUR_CHARACTERS).toWellFormed()}${cut}`;
}

function describe(shown: Shown): string[] {
  const { event, fact, closed, before, after } = shown;
  const fields = Object.entries(event.payload).map(describeField);
  const section = (title: string, items: Neighbour[]): string[] =>
    items.length > 0 ? ['', title, ...items.map(describeNeighbour)] : [];
  return [
    `event  ${shown.citation}`,
    `Type:  ${oneLine(event.type)}`,
    `Actor: ${originMark(shown)}${oneLine(event.actor)}`,
    `Date:  ${oneLine(event.timestamp)}`,
    `Seal:  ${describeSeal(shown)}`,
    ...(fact ? [`Fact:  ${describeStatus(fact)}`] : []),
    ...closed.map((each) => `Ends:  ${describeFact(each)}`),
    ...(fields.length > 0 ? ['', ...fields] : []),
    ...section('Before:', before),
    ...section('After:', after),
  ];
}

export function addShow(memory: Command): void {
  memoryCommand(memory, 'show', 'show an event and the conversation around it, and check its hash')
    .argument('<citation>', 'the event, such as e12#3fa9')
    .option('--around <n>', 'how many events to show before and after it (default: 3)', (value) =>
      value === '0' ? 0 : wholeNumber(value),
    )
    .action((citation: string, flags: CommonFlags & { around?: number }) => {
      const sessionId = flags.sessionId ?? tryParseCitation(citation)?.session;
      return withSession({ ...flags, sessionId }, async (session) => {
        const shown = await session.show(citation, flags);
        report(flags, shown, describe);
        if (!shown.integrity_ok) process.exitCode = 1;
      });
    });
}
