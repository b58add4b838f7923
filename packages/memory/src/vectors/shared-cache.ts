import type { Embedder } from '@zaxy/retrieval';
import { contentKey, dequantise, quantise, type VectorFile } from '@zaxy/retrieval/vectors';
import { embedTexts } from '../models/embed-texts.js';
import { VectorFolder } from './folder.js';

/** By embedder and folder, since a large cache takes a while to read. */
const opened = new WeakMap<Embedder, Map<string, Embedder>>();

function cachedIn(folder: VectorFolder, embedder: Embedder): Embedder {
  const { model, dimension } = embedder;
  const space = folder
    .spaces()
    .find((each) => each.model === model && each.dimension === (dimension ?? each.dimension));
  let file: VectorFile | undefined = space && folder.file(space);
  return {
    model,
    dimension: space?.dimension ?? dimension,
    async embed(texts, signal) {
      file?.refresh();
      const cached = texts.map((text) => file?.vector(contentKey(text)));
      const missing = texts.filter((_, at) => !cached[at]);
      const fresh = await embedTexts(embedder, missing, signal);
      const vectors = new Map(
        fresh.map((vector, at) => [contentKey(missing[at] ?? ''), quantise(vector)]),
      );
      if (fresh[0] && fresh[0].length !== file?.space.dimension)
        file = folder.file({ model, dimension: fresh[0].length });
      if (vectors.size > 0) await folder.write(() => file?.append({ vectors }));
      return cached.map((vector) =>
        vector ? dequantise(vector) : (fresh.shift() as Float32Array),
      );
    },
  };
}

/** The embedder, behind a cache that any number of workspaces share. */
export function withSharedCache(embedder: Embedder, path: string): Embedder {
  const byPath = opened.get(embedder) ?? new Map<string, Embedder>();
  const cached = byPath.get(path) ?? cachedIn(new VectorFolder(path), embedder);
  opened.set(embedder, byPath.set(path, cached));
  return cached;
}
