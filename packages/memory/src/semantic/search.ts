import { toZaxyError } from '@zaxy/eventloom';
import { PassageTable, search } from '@zaxy/retrieval';
import type { SearchRequest, SearchResult, SearchSources } from '@zaxy/retrieval';
import { RERANKED_HITS } from '@zaxy/retrieval/vectors';
import type { SessionContext } from '../context/context.js';
import { rerank } from './rerank.js';
import { VectorLane } from './vector-lane.js';

export interface ModelledResult extends SearchResult {
  lane?: Pick<VectorLane, 'nearness' | 'otherModels'>;
}

/** A search with the vector lane and the reranker, as far as each is set and works. */
export async function searchWithModels(
  context: SessionContext,
  sources: SearchSources,
  request: SearchRequest,
): Promise<ModelledResult> {
  const { ledger, scope, withStore } = sources;
  if (PassageTable.of(ledger).passages === 0) return search(sources, request);
  const { models } = context.services;
  const isWanted = (signal: string): boolean => !request.withoutSignals?.includes(signal);
  const embedder = isWanted('meaning') ? models.embedder : undefined;
  const reranker = isWanted('reranker') ? models.reranker : undefined;
  // A local reranker loads while the lanes run. A failure to do so is met again below.
  reranker
    ?.open()
    .then((model) => model.score(request.query, []))
    .catch(() => undefined);

  const lane = new VectorLane(context, ledger, request, withStore && scope);
  const found = await search(
    { ...sources, vectorLane: embedder && ((_question, at) => lane.search(embedder, at)) },
    { ...request, limit: Math.max(request.limit, reranker ? RERANKED_HITS : 0) },
  );
  if (lane.isDegraded) found.degradedLanes.push('vector');
  const warnings = [...found.warnings, ...lane.warnings];
  let hits = found.hits.map((hit) => {
    const support = Math.max(hit.support, lane.nearness?.support(hit.event.seq) ?? 0);
    return { ...hit, support: Math.min(support, hit.maxSupport ?? 1) };
  });
  try {
    if (reranker)
      hits = await reranker.promptly((model) => rerank(model, request.query, found, sources));
  } catch (error) {
    const { message, remediation } = toZaxyError(error);
    warnings.push(`Answered without the reranker. ${message} ${remediation}`);
  }
  const vectorCoverage = lane.coverage;
  return { ...found, hits: hits.slice(0, request.limit), warnings, vectorCoverage, lane };
}
