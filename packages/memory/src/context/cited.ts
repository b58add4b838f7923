import type { FromProject } from '@zaxy/checkout/internal';
import { invalidRequest, isObject, PERSONAL, splitCitation } from '@zaxy/eventloom';
import { tryParseCitation } from '@zaxy/eventloom';
import type { SessionContext } from './context.js';

/** The fields of results that hold citations, and those that hold what was stored. */
const [CITING, STORED] = [
  /^(?:citations?|erased_by|erasures|conflicts_with)$/,
  /^(?:payload|metadata)$/,
];

/** The prefix that a session's own citations carry. Personal memory is read from other folders. */
export function ownPrefix({ services }: SessionContext): string | undefined {
  return services.settings.isPersonal ? PERSONAL : undefined;
}

/** The same, as a mark for the items of a prompt. */
export function placeOf(context: SessionContext): FromProject {
  const project = ownPrefix(context);
  return project ? { project, session: context.id } : {};
}

function prefixed(value: unknown, project: string, isCiting: boolean): unknown {
  if (typeof value === 'string')
    return isCiting && tryParseCitation(value) ? `${project}:${value}` : value;
  if (Array.isArray(value)) return value.map((each) => prefixed(each, project, isCiting));
  if (!isObject(value)) return value;
  const fields = Object.entries(value).map(([name, field]) => [
    name,
    STORED.test(name) ? field : prefixed(field, project, CITING.test(name)),
  ]);
  const isCited = typeof value.citation === 'string' && tryParseCitation(value.citation);
  return { ...Object.fromEntries(fields), ...(isCited && { project }) };
}

/** A result whose citations resolve from any workspace. */
export function withPrefix<T>(result: T, project: string | undefined): T {
  return project ? (prefixed(result, project, Array.isArray(result)) as T) : result;
}

/** A citation without its prefix, and any other text as it is. */
export function unprefixed<T extends string | undefined>(text: T): T | string {
  return (text && splitCitation(text)?.citation) ?? text;
}

/** For what must be in this log, such as a fact to supersede. */
export function withoutOwnPrefix(context: SessionContext, text: string): string {
  const split = splitCitation(text);
  if (!split || split.project === ownPrefix(context)) return split?.citation ?? text;
  throw invalidRequest(
    `${text} is in another workspace, and only a citation of this one can stand here.`,
    split.project === PERSONAL
      ? 'Repeat the call for personal memory, with `global`. To differ from a personal rule in this project alone, leave the citation out.'
      : 'Repeat the call in that project.',
  );
}

/** Runs `use` in the workspace that the citations among `texts` name, which is this one if they name none. */
export async function whereCited<T>(
  context: SessionContext,
  texts: readonly (string | undefined)[],
  use: (context: SessionContext) => Promise<T>,
): Promise<T> {
  const own = ownPrefix(context);
  const cited = texts.flatMap((text) => (text ? (splitCitation(text) ?? { project: own }) : []));
  const [first] = cited;
  if (cited.some(({ project }) => project !== first?.project))
    throw invalidRequest(
      'The citations are of several workspaces.',
      'Give those of one at a time.',
    );
  if (!first || !('citation' in first)) return withPrefix(await use(context), own);
  const place = { project: first.project, session: tryParseCitation(first.citation)?.session };
  return withPrefix(await context.services.workspaces.visit(context, place, use), first.project);
}
