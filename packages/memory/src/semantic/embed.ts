import { resolve } from 'node:path';
import { formatCitation, toZaxyError } from '@zaxy/eventloom';
import { PassageTable, type VectorCoverage } from '@zaxy/retrieval';
import { spaceName, type VectorFile } from '@zaxy/retrieval/vectors';
import type { Progress } from '../base/progress.js';
import type { SessionContext } from '../context/context.js';
import { isChoosy } from '../models/embed-texts.js';
import { refusedIn } from '../vectors/pending.js';
import { ASK_AGAIN, describeRefusals } from '../vectors/refusals.js';
import { withSharedCache } from '../vectors/shared-cache.js';

export interface EmbedOptions {
  /** In passages. */
  onProgress?: Progress;
  /** Afterwards, delete this session's vectors of other models from this machine. */
  prune?: boolean;
  /** Send the texts that the model refused before again, and find its batch limit anew. */
  retry?: boolean;
  /** A folder of vectors that workspaces share. Erasure does not reach it: keep it to public data. */
  sharedCache?: string;
}

export interface Embedded extends VectorCoverage {
  session_id: string;
  /** The other models that the session has vectors of, each with its dimension. */
  other_models: string[];
  /** The first 20 of the passages that are counted as `skipped` or `shortened`, if there are any. */
  refused?: { citation: string; outcome: 'skipped' | 'shortened' }[];
  /** How many texts are sent at once, where the endpoint has refused more. */
  batch_limit?: number;
  warnings: string[];
}

const LISTED_REFUSALS = 20;

function listRefused(context: SessionContext, file: VectorFile): Promise<Embedded['refused']> {
  return context.read(async (ledger) => {
    const table = PassageTable.of(ledger);
    const listed = refusedIn(file).slice(0, LISTED_REFUSALS);
    const events = await context.log.get(listed.map(({ seq }) => table.locate(seq)));
    return listed.flatMap(({ outcome }, at) => {
      const event = events[at];
      return event ? { citation: formatCitation(context.id, event), outcome } : [];
    });
  });
}

/** Embeds what has no vector yet, hands the facts' vectors to the backend, and fetches the reranker. */
export async function embed(
  context: SessionContext,
  { onProgress, prune, retry, sharedCache }: EmbedOptions = {},
): Promise<Embedded> {
  const { models, settings } = context.services;
  // This is where a download may take as long as it needs.
  await (await models.reranker?.open())?.score('ready', ['ready']);
  const vectors = await context.vectors.open();
  const own = await vectors.embedder();
  const embedder = sharedCache ? withSharedCache(own, resolve(settings.cwd, sharedCache)) : own;
  if (retry) await vectors.forgetRefusals(embedder);
  const coverage = await vectors.fill({ onProgress, embedder });
  const file = await vectors.fileOf(embedder);
  if (prune && vectors.otherSpaces(file).length > 0)
    await vectors.folder.write(() => vectors.folder.removeAllBut([file]));

  const others = new Set(vectors.otherSpaces(file).map(spaceName));
  try {
    if (coverage.passages > 0) for (const other of await vectors.share()) others.add(other);
  } catch (error) {
    const { message, remediation } = toZaxyError(error);
    context.notice(`The vectors could not be stored in the backend. ${message} ${remediation}`);
  }
  const refusals = describeRefusals(coverage);
  const batchLimit = isChoosy(own) && vectors.folder.batchLimit(own.address);
  return {
    session_id: context.id,
    ...coverage,
    other_models: [...others],
    ...(refusals && { refused: await listRefused(context, file) }),
    ...(batchLimit && { batch_limit: batchLimit }),
    warnings: [...context.takeNotices(), ...(refusals ? [`${refusals} ${ASK_AGAIN}`] : [])],
  };
}
