import type { GraphNode, GraphVersion } from '@zaxy/memory';
import { spaced } from '../format.js';

type Named = Pick<GraphNode, 'entity_name' | 'entity_type' | 'label'>;

const NOUNS = new Map([
  ['actor', 'author'],
  ['command_run', 'run'],
  ['context_policy', 'policy'],
  ['entity', 'subject'],
  ['file_edit', 'edit'],
  ['hook_checkpoint', 'checkpoint'],
  ['llm_packet', 'model call'],
  ['session_end', 'ending'],
  ['verification', 'check'],
]);

export const nounOf = (type: string): string => NOUNS.get(type) ?? spaced(type);
export const pluralOf = (type: string): string => `${nounOf(type).replace(/(?<=c)y$/, 'ie')}s`;

/** The card that an arrow points to already says what it is. */
const OBJECT =
  /_(?:decision|rule|goal|task|issue|verification|handoff|context_policy|note|skill|command|file_edit|tool_call|checkpoint)$/;

export function verbOf(relation: string): string {
  return spaced(relation.replace(OBJECT, ''));
}

export function endingOf({ end_reason: reason }: Pick<GraphVersion, 'end_reason'>): string {
  return reason === 'invalidated' ? 'retired' : (reason ?? 'ended');
}

const NAMED_BY_NUMBER =
  /^(?:command_run|file_edit|tool_call|hook_checkpoint|llm_packet|session_end|commit|fact)$/;
const NAMED_BY_KEY = /^(?:task|note|event)$/;
/** Where the labelled fields of a summary begin, after its prose. */
const FIELDS = /(?:^|; )[a-z][\w ]{0,30}: /;

/** A name that is a key or a serial number says less than the summary does. */
export function labelOf({ entity_name: name, entity_type: type, label }: Named, text = ''): string {
  if (label) return label;
  if (!text) return name;
  const [headline = name, ...rest] = text.split(' — ');
  if (type === 'conversation') return text;
  if (type === 'preference')
    return headline.replace(/(?<= prefers )(\S+?)=/, (_, key: string) => `${spaced(key)}: `);
  if (type === 'session_end') return 'The session ended';
  if (NAMED_BY_NUMBER.test(type)) return headline;
  if (!NAMED_BY_KEY.test(type)) return name;
  const details = rest.join(' — ');
  const prose = details.split(FIELDS)[0];
  if (type === 'task' && prose) return prose + headline.slice(name.length);
  return [type === 'event' ? spaced(headline).replaceAll('.', ' ') : headline, details]
    .filter(Boolean)
    .join(': ');
}
