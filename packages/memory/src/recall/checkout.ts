import { buildCheckout, buildPrompt, type Checkout, type Item } from '@zaxy/checkout';
import { checkoutOf } from '@zaxy/checkout/internal';
import { invalidRequest, maskSecrets } from '@zaxy/eventloom';
import type { Ledger } from '@zaxy/projection';
import { PassageTable } from '@zaxy/retrieval';
import { clip } from '@zaxy/text';
import { checkCount, MAX_LIMIT } from '../base/arguments.js';
import { counted } from '../base/counted.js';
import { overview } from '../briefing/overview.js';
import { personalOrders, standingOrders } from '../briefing/personal-parts.js';
import { sourceOf, type Source } from '../briefing/source.js';
import { readWorkingSet } from '../briefing/working-set.js';
import type { SessionContext } from '../context/context.js';
import { viewAt } from '../history/view.js';
import { findEverywhere } from './all-projects.js';
import { asSearched } from './as-checkout.js';
import { find, toFindRequest, type FindOptions, type FindRequest } from './find.js';
import { toldOf } from './told.js';
import { ASKS_WHERE_WE_STOPPED, whereWeStopped } from './where-we-stopped.js';

export interface CheckoutOptions extends FindOptions {
  /** A hard bound on the prompt, in o200k tokens. Default: 2,000. */
  maxTokens?: number;
  /** The most matches to show. Default: as many as fit. */
  limit?: number;
  /** Also return the prompt's items as data. */
  detail?: boolean;
  /** Answer as at this ref, citation, sequence number or time, with nothing learned later. */
  ref?: string;
  /** Search every connected project, and name the project of each line. */
  allProjects?: boolean;
}

export const DEFAULT_MAX_TOKENS = 2000;
export const MAX_TOKENS = 200_000;
/** The cost of a short line, in a memory of short passages and in one of long ones. */
const [LEAST_LINE_TOKENS, MOST_LINE_TOKENS] = [36, 62];
/** The verdict looks at a few, even where none fits. */
const [LEAST_MATCHES, MAX_MATCHES] = [5, 1000];
const LOGGED_QUERY_LENGTH = 200;

/** How many matches are worth reading from the log: each has its seal checked, shown or not. */
function fitting(maxTokens: number, ledger?: Ledger): number {
  const { totalLength = 0, passages = 0 } = ledger ? PassageTable.of(ledger) : {};
  const line = Math.max(LEAST_LINE_TOKENS, totalLength / Math.max(1, passages));
  const fit = Math.ceil(maxTokens / Math.min(MOST_LINE_TOKENS, line));
  return Math.min(MAX_MATCHES, Math.max(LEAST_MATCHES, fit));
}

/** What is shown whatever the question. Personal rules come after the project's, and before its tasks. */
async function standing(
  source: Source,
  at: number,
  options: { asOf?: number; hasRef: boolean },
): Promise<{ workingSet: Item[]; ruleCount: number }> {
  if (source.place.project) {
    const { items, count } = await standingOrders(source, at);
    return { workingSet: items, ruleCount: count };
  }
  const { workingSet, ruleCount } = await readWorkingSet(source.log, { ...source.viewpoint, at });
  // A ref is a point in this log, and says nothing of what another held then.
  if (options.hasRef) return { workingSet, ruleCount };
  const { items, count } = await personalOrders(source, options.asOf);
  const isWork = ({ fact }: Item): boolean =>
    /^(?:goal|task|decision)$/.test(fact?.entity.type ?? '');
  return {
    workingSet: [
      ...workingSet.filter((item) => !isWork(item)),
      ...items,
      ...workingSet.filter(isWork),
    ],
    ruleCount: ruleCount + count,
  };
}

/** Matches only: one project's standing rules do not bear on the others. */
async function checkoutEverywhere(
  context: SessionContext,
  request: FindRequest,
  options: CheckoutOptions & { maxTokens: number },
): Promise<Checkout> {
  const { maxTokens, limit = fitting(maxTokens), detail = false } = options;
  if (options.ref !== undefined)
    throw invalidRequest(
      'A ref is a point in one project.',
      'To search all projects, give an as-of time instead.',
    );
  const { unsearched, ...found } = await findEverywhere(context, { ...request, limit });
  const warnings = [...found.warnings, ...context.takeNotices()];
  const { query, asOf } = request;
  const result = buildCheckout({
    session: context.id,
    query,
    found,
    workingSet: [],
    maxTokens,
    asOf,
    warnings,
    detail,
  });
  const { reasons, required_action: action } = result.quality;
  const gap = `${counted(unsearched, 'project')} could not be searched.`;
  if (unsearched > 0) reasons.push(gap);
  if (unsearched > 0 && action) action.reason += ` ${gap}`;
  return result;
}

export async function checkout(
  context: SessionContext,
  query: string,
  options: CheckoutOptions = {},
): Promise<Checkout> {
  const maxTokens = checkCount(options.maxTokens ?? DEFAULT_MAX_TOKENS, 'max_tokens', MAX_TOKENS);
  const stated = checkCount(options.limit ?? MAX_LIMIT, 'limit', MAX_LIMIT);
  const request = toFindRequest(query, stated, options);
  if (options.allProjects) return checkoutEverywhere(context, request, { ...options, maxTokens });
  const isPresent = options.ref === undefined && request.asOf === undefined;

  const { prompt, isEmpty, ...read } = await context.read(async (newest) => {
    const { ledger, clock, ref } = await viewAt(context, newest, options.ref);
    const [source, isEmpty] = [sourceOf(context, ledger), newest.upTo === 0];
    const { branch, annotate } = source;
    const asksWhere = isPresent && ASKS_WHERE_WE_STOPPED.test(request.query);
    const asked = { question: request.query, budget: maxTokens, now: request.now };
    const whole = isPresent && !asksWhere && (await overview(source, asked));
    if (whole) return { ...asSearched(whole), workingSet: [], isEmpty };

    // A store knows only the present.
    const localOnly = ref !== undefined || request.localOnly;
    const limit = options.limit ?? fitting(maxTokens, ledger);
    const found = await find(context, ledger, { ...request, limit, clock, localOnly });
    const latest = asksWhere ? await whereWeStopped(source) : [];
    return {
      found: latest.length > 0 ? { ...found, hits: latest.slice(0, limit) } : found,
      ...(await standing(source, request.asOf ?? clock, { asOf: request.asOf, hasRef: !!ref })),
      prompt: undefined,
      branch,
      annotate: isPresent ? annotate : undefined,
      isEmpty,
      ref,
    };
  });
  const { hits, termWeights } = read.found;
  const laidOut =
    prompt ?? buildPrompt({ ...read, hits, termWeights, maxTokens, asOf: request.asOf });
  const activity = {
    activity: 'checkout',
    query: clip(maskSecrets(request.query), LOGGED_QUERY_LENGTH),
    ...toldOf(laidOut.text, laidOut.tokens),
  };
  await context.recordActivity('memory.checkout.completed', activity, isEmpty);

  const assembled = {
    ...read,
    session: context.id,
    query: request.query,
    maxTokens,
    asOf: request.asOf,
    warnings: [...read.found.warnings, ...context.takeNotices()],
    detail: options.detail ?? false,
  };
  return checkoutOf(assembled, laidOut);
}
