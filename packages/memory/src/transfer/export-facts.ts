import { formatCitation, formatTime } from '@zaxy/eventloom';
import { holdsAt, type MaybeReceived } from '@zaxy/projection';
import { originMark, withoutTwins } from '@zaxy/projection/internal';
import { singleLine } from '@zaxy/text';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import { statedFacts } from '../history/versions.js';
import { readItems } from '../briefing/working-set.js';

export interface ExportedFact extends MaybeReceived {
  entity_type: string;
  entity_name: string;
  text: string;
  valid_from: string;
  citation: string;
}

export interface FactExport {
  session_id: string;
  /** Oldest first. */
  facts: ExportedFact[];
  markdown: string;
}

/** One line in which a renderer finds no markup. An underscore inside a word is none. */
function asText(text: string): string {
  return singleLine(text).replace(/[\\`*~<[\]]|&(?=#?\w+;)|(?<![a-z0-9])_|_(?![a-z0-9])/gi, '\\$&');
}

function toMarkdown(session: string, facts: readonly ExportedFact[]): string {
  const sections = [...new Set(facts.map(({ entity_type: type }) => type))].sort().map((type) => {
    const lines = facts
      .filter(({ entity_type: its }) => its === type)
      .map(
        ({ valid_from: from, text, citation, origin }) =>
          `- ${from.slice(0, 10)}${origin ? `, ${asText(origin.author)}` : ''}: ${asText(text)} (\`${citation}\`)`,
      );
    const title = type.charAt(0).toUpperCase() + type.slice(1).replaceAll('_', ' ');
    return `## ${title}\n\n${lines.join('\n')}`;
  });
  const body = sections.length > 0 ? sections.join('\n\n') : 'There are none.';
  return `# Current facts of ${asText(session)}\n\n${body}\n`;
}

/** All that the user or their agent stated on purpose and that holds now, each cited. */
export async function exportFacts(context: SessionContext): Promise<FactExport> {
  const items = await context.read((ledger) => {
    const present = presentOf(ledger);
    return readItems(
      context.log,
      ledger,
      withoutTwins(
        statedFacts(ledger).filter((fact) => holdsAt(fact, present) && !ledger.untrusted(fact.seq)),
      ),
    );
  });
  const facts = items.flatMap(({ fact, passage, event, validFrom }) =>
    fact
      ? {
          entity_type: fact.entity.type,
          entity_name: fact.entity.name,
          text: passage.text,
          valid_from: formatTime(validFrom),
          citation: formatCitation(context.id, event),
          ...originMark(event),
        }
      : [],
  );
  const warning = context.trust.warning();
  const leftOut = warning ? `\nLeft out: ${warning.message} ${warning.fix}\n` : '';
  return { session_id: context.id, facts, markdown: toMarkdown(context.id, facts) + leftOut };
}
