import { buildCheckout, type Checkout } from '@zaxy/checkout';
import { maskSecrets } from '@zaxy/eventloom';
import { clip } from '@zaxy/text';
import { checkCount, MAX_LIMIT } from '../arguments.js';
import type { SessionContext } from '../context.js';
import { staleMarks } from '../history/file-hashes.js';
import { viewAt } from '../history/view.js';
import { currentBranch } from '../settings/git.js';
import { find, toFindRequest, type FindOptions } from './find.js';
import { CHECKOUT_QUOTAS, readWorkingSet } from './working-set.js';

export interface CheckoutOptions extends FindOptions {
  /** A hard bound on the prompt, in o200k tokens. Default: 2,000. */
  maxTokens?: number;
  /** The most matches to show. Default: as many as fit. */
  limit?: number;
  /** Also return the prompt's items as data. */
  detail?: boolean;
  /** Answer as at this ref, citation, sequence number or time, with nothing learned later. */
  ref?: string;
}

export const DEFAULT_MAX_TOKENS = 2000;
export const MAX_TOKENS = 200_000;
/** The cost of a short line, by which the budget says how many matches are worth reading. */
const TOKENS_PER_MATCH = 36;
const LOGGED_QUERY_LENGTH = 200;

export async function checkout(
  context: SessionContext,
  query: string,
  options: CheckoutOptions = {},
): Promise<Checkout> {
  const maxTokens = checkCount(options.maxTokens ?? DEFAULT_MAX_TOKENS, 'max_tokens', MAX_TOKENS);
  const fitting = Math.min(1000, Math.ceil(maxTokens / TOKENS_PER_MATCH));
  const limit =
    options.limit === undefined ? fitting : checkCount(options.limit, 'limit', MAX_LIMIT);
  const request = toFindRequest(query, limit, options);

  const { found, workingSet, isEmpty, ref } = await context.read(async (newest) => {
    const { ledger, clock, ref } = await viewAt(context, newest, options.ref);
    // A store knows only the present.
    const localOnly = ref !== undefined || request.localOnly;
    return {
      found: await find(context, ledger, { ...request, clock, localOnly }),
      workingSet: await readWorkingSet(context.log, ledger, request.asOf ?? clock, CHECKOUT_QUOTAS),
      isEmpty: newest.upTo === 0,
      ref,
    };
  });
  const activity = {
    activity: 'checkout',
    query: clip(maskSecrets(request.query), LOGGED_QUERY_LENGTH),
  };
  await context.recordActivity('memory.checkout.completed', activity, isEmpty);

  const { settings } = context.services;
  const { repository } = settings;
  const isPresent = !ref && request.asOf === undefined;
  return buildCheckout({
    session: context.id,
    query: request.query,
    found,
    workingSet,
    maxTokens,
    asOf: request.asOf,
    branch: repository && currentBranch(repository),
    annotate: isPresent ? staleMarks(context.services) : undefined,
    ref,
    warnings: [...found.warnings, ...context.takeNotices()],
    detail: options.detail ?? false,
  });
}
