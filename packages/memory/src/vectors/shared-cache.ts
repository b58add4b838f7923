import type { Embedder } from '@zaxy/retrieval';
import { contentKey, dequantise, quantise, type VectorFile } from '@zaxy/retrieval/vectors';
import { attemptTexts, dimensionIn, embedTexts, isChoosy } from '../models/embed-texts.js';
import type { Attempt, ChoosyEmbedder } from '../models/embed-texts.js';
import { VectorFolder } from './folder.js';

/** By embedder and folder, since a large cache takes a while to read. */
const opened = new WeakMap<Embedder, Map<string, Embedder>>();

function cachedIn(folder: VectorFolder, embedder: Embedder): Embedder {
  const { model, dimension } = embedder;
  const space = folder
    .spaces()
    .find((each) => each.model === model && each.dimension === (dimension ?? each.dimension));
  let file: VectorFile | undefined = space && folder.file(space);
  const attempt = async (texts: readonly string[], signal?: AbortSignal): Promise<Attempt[]> => {
    file?.refresh();
    const cached = texts.map((text) => file?.vector(contentKey(text)));
    const missing = texts.filter((_, at) => !cached[at]);
    const fresh = await attemptTexts(embedder, missing, signal);
    const vectors = new Map(
      fresh.flatMap(({ vector, refusal }, at) =>
        vector && !refusal ? [[contentKey(missing[at] ?? ''), quantise(vector)] as const] : [],
      ),
    );
    const seen = dimensionIn(fresh);
    if (seen && seen !== file?.space.dimension) file = folder.file({ model, dimension: seen });
    if (vectors.size > 0) await folder.write(() => file?.append({ vectors }));
    return cached.map((vector) =>
      vector ? { vector: dequantise(vector) } : (fresh.shift() ?? {}),
    );
  };
  const choosy = isChoosy(embedder) ? embedder : undefined;
  const wrapped: ChoosyEmbedder = {
    model,
    dimension: space?.dimension ?? dimension,
    address: choosy?.address ?? model,
    get batchLimit() {
      return choosy?.batchLimit;
    },
    set batchLimit(limit) {
      if (choosy) choosy.batchLimit = limit;
    },
    attempt,
    embed: (texts, signal) => embedTexts(wrapped, texts, signal),
  };
  return wrapped;
}

/** The embedder, behind a cache that any number of workspaces share. */
export function withSharedCache(embedder: Embedder, path: string): Embedder {
  const byPath = opened.get(embedder) ?? new Map<string, Embedder>();
  const cached = byPath.get(path) ?? cachedIn(new VectorFolder(path), embedder);
  opened.set(embedder, byPath.set(path, cached));
  return cached;
}
