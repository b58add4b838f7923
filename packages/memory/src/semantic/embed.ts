import { resolve } from 'node:path';
import { toZaxyError } from '@zaxy/eventloom';
import type { VectorCoverage } from '@zaxy/retrieval';
import { spaceName } from '@zaxy/retrieval/vectors';
import type { Progress } from '../base/progress.js';
import type { SessionContext } from '../context/context.js';
import { withSharedCache } from '../vectors/shared-cache.js';

export interface EmbedOptions {
  /** In passages. */
  onProgress?: Progress;
  /** Afterwards, delete this session's vectors of other models from this machine. */
  prune?: boolean;
  /** A folder of vectors that workspaces share. Erasure does not reach it: keep it to public data. */
  sharedCache?: string;
}

export interface Embedded extends VectorCoverage {
  session_id: string;
  /** The other models that the session has vectors of, each with its dimension. */
  other_models: string[];
  warnings: string[];
}

/** Embeds what has no vector yet, hands the facts' vectors to the backend, and fetches the reranker. */
export async function embed(
  context: SessionContext,
  { onProgress, prune, sharedCache }: EmbedOptions = {},
): Promise<Embedded> {
  const { models, settings } = context.services;
  // This is where a download may take as long as it needs.
  await (await models.reranker?.open())?.score('ready', ['ready']);
  const vectors = await context.vectors.open();
  const own = await vectors.embedder();
  const embedder = sharedCache ? withSharedCache(own, resolve(settings.cwd, sharedCache)) : own;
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
  return {
    session_id: context.id,
    ...coverage,
    other_models: [...others],
    warnings: context.takeNotices(),
  };
}
