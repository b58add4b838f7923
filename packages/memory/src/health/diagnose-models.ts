import { spaceName } from '@zaxy/retrieval/vectors';
import type { Finding } from '@zaxy/workspace';
import type { SessionContext } from '../context/context.js';
import { embedTexts } from '../models/embed-texts.js';
import { coverageOf, waitingIn } from '../vectors/pending.js';
import { ASK_AGAIN, describeRefusals } from '../vectors/refusals.js';

const PROBE = 'ready';

/** Asks each model for real. A failure is thrown, with its next step. */
export async function diagnoseModels(context: SessionContext): Promise<Finding> {
  const { embedder, reranker } = context.services.models;
  await reranker?.promptly((model) => model.score(PROBE, [PROBE]));
  const reranks = reranker ? ` ${(await reranker.open()).model} reranks.` : '';
  if (!embedder) return { status: 'ok', message: reranks.trim() };

  const [vector] = await embedder.promptly((model) => embedTexts(model, [PROBE]));
  const vectors = await context.vectors.open();
  const file = await vectors.fileOf(await embedder.open(), vector?.length);
  const coverage = await context.read((ledger) => coverageOf(file, ledger));
  const { model, embedded, passages } = coverage;
  const message = `${spaceName(file.space)} has embedded ${embedded} of ${passages} passages.${reranks}`;
  const others = vectors.otherSpaces(file).map(spaceName);
  if (waitingIn(coverage) > 0) return { status: 'warning', message, fix: 'Run `zaxy embed`.' };
  const refusals = describeRefusals(coverage);
  if (refusals) {
    const fix = `\`zaxy embed\` lists them. ${ASK_AGAIN}`;
    return { status: 'warning', message: `${message} ${refusals}`, fix };
  }
  if (others.length > 0) {
    return {
      status: 'warning',
      message: `${message} The vectors of ${others.join(' and ')} are not used.`,
      fix: 'To delete them, run `zaxy embed --prune`.',
    };
  }
  if (model !== 'hash') return { status: 'ok', message };
  return {
    status: 'warning',
    message: `${message} This model is only for tests, and cannot search by meaning.`,
    fix: 'Set EMBEDDING_PROVIDER to local, openai, local-http or none.',
  };
}
