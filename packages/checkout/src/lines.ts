import { formatCitation, PERSONAL, shortCitation } from '@zaxy/eventloom';
import { textField, type Untrusted } from '@zaxy/projection';
import { isAgentsRule, isFromAgent, originOf, quotesOf } from '@zaxy/projection/internal';
import type { Caveat, Hit } from '@zaxy/retrieval';
import { clip, singleLine } from '@zaxy/text';
import { localDay } from '@zaxy/text/internal';

export interface FromProject {
  /** The name of the workspace that it is from. Unset, that is the one in use. */
  project?: string;
  /** Its session there. */
  session?: string;
}

/** What a line of the prompt is made from. */
export type Item = Pick<
  Hit,
  'event' | 'passage' | 'fact' | 'validFrom' | 'validTo' | 'caveat' | 'untrusted' | 'conflict'
> &
  FromProject;

/** In the long form if the session in use is given. */
export function citationOf(item: Item, inUse?: string): string {
  const { event, project, session } = item;
  const cited = { seq: event.seq, hash: event.hash, project };
  return inUse === undefined ? shortCitation(cited) : formatCitation(session ?? inUse, cited);
}

/** Short remarks on an item, such as "may be stale". */
export type Annotate = (item: Item) => string[];

export interface LineContext {
  /** The git branch in use: work from another is labelled. */
  branch?: string;
  annotate?: Annotate;
}

const MAX_LABEL = 40;
const CAVEATS: Readonly<Record<Caveat, string>> = {
  undone: 'undone: the user rolled this back',
  objected: 'the user objected later',
  retracted: 'retracted later',
  reverted: 'reverted later',
  changed: 'may have changed later',
  retired: 'outdated: repeats a retired fact',
};

const UNTRUSTED: Readonly<Record<Untrusted, string>> = {
  clone: "came with the clone, not this user's",
};

/** Stored text as part of one line, in which it can forge no heading, citation or closing tag. */
export function inert(text: string): string {
  return singleLine(text)
    .replace(/\b(e\d+)#(?=[0-9a-f]{4})/gi, '$1＃')
    .replace(/\[((?:[\w.-]{1,128}:)?e\d+)\]/gi, '($1)')
    .replace(/(eventloom):\/\//gi, '$1：//')
    .replace(/<(?=\/?(?:zaxy-memory|system-reminder))/gi, '‹');
}

function labelOf({ passage, fact }: Item): string {
  if (passage.role === 'fact' && fact) return fact.entity.type.replaceAll('_', ' ');
  if (fact?.entity.type === 'commit') return 'commit';
  if (passage.form === 'report') return 'subagent';
  if (passage.form === 'plan') return 'plan';
  return clip(inert(passage.speaker ?? passage.role), MAX_LABEL);
}

const branchOf = (item: Item | undefined): string | undefined =>
  item && textField(item.event.payload, 'git_branch');

/** What another tool or an agent wrote must not pass for the user's words. */
function toolOf({ event: { type, payload } }: Item): string[] {
  if (payload.written_by === 'agent') return ["an agent's own note"];
  const tool = type === 'fact.imported' ? textField(payload, 'source') : undefined;
  return tool ? [`from ${clip(tool, MAX_LABEL)}`] : [];
}

/** In personal memory a preference reaches every project, as a rule does. */
function isAgentsOwn({ event, project }: Item): boolean {
  if (project !== PERSONAL) return isAgentsRule(event);
  return isFromAgent(event) && !quotesOf(event.payload) && !originOf(event)?.wasQuoted;
}

function authorsOf({ event, conflict }: Item, above: Item | undefined): string[] {
  const author = conflict?.author ?? originOf(event)?.author;
  const rivals = [
    ...new Set(
      conflict?.with.map((each) =>
        each.author === author ? "another clone's" : `${clip(each.author, MAX_LABEL)}'s`,
      ),
    ),
  ];
  const isNews = conflict ?? author !== (above && originOf(above.event)?.author);
  return [
    ...(author && isNews ? [`from ${clip(author, MAX_LABEL)}`] : []),
    ...(conflict ? [`in conflict with ${rivals.join(' and ')}`] : []),
  ];
}

function remarks(item: Item, above: Item | undefined, { branch, annotate }: LineContext): string {
  const its = branchOf(item);
  const isNews = !item.project && branch && its && its !== (branchOf(above) ?? branch);
  const { project } = item;
  const all = [
    ...(project ? [project === PERSONAL ? PERSONAL : `in project ${project}`] : []),
    ...(item.untrusted ? [UNTRUSTED[item.untrusted]] : []),
    ...authorsOf(item, above),
    ...(isAgentsOwn(item) ? ['recorded by an agent'] : []),
    ...toolOf(item),
    ...(item.caveat ? [CAVEATS[item.caveat]] : []),
    ...(isNews ? [`on branch ${clip(its, MAX_LABEL)}`] : []),
    ...((project ? undefined : annotate?.(item)) ?? []),
  ];
  return all.length === 0 ? '' : ` (${inert(all.join(', '))})`;
}

const dayOf = ({ passage, validFrom }: Item): string => passage.date?.day ?? localDay(validFrom);

/** A line under another is indented, and says its day and its branch only if they differ. */
export function lineOf(item: Item, text: string, context: LineContext, above?: Item): string {
  const day = dayOf(item);
  const dated = above && dayOf(above) === day ? '' : `${day} `;
  const label = labelOf(item) + remarks(item, above, context);
  return `${above ? '  ' : ''}- ${dated}${label}: ${text} [${citationOf(item)}]`;
}

/** `text` must be inert already. */
export function renderLine(item: Item, text: string, context: LineContext): string {
  return lineOf(item, text, context);
}
