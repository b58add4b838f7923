import { setImmediate as yieldTurn, setTimeout as sleep } from 'node:timers/promises';
import { ZaxyError } from '@zaxy/eventloom';
import type { Embedder, VectorCoverage } from '@zaxy/retrieval';
import { contentKey, quantise, type Space, type VectorFile } from '@zaxy/retrieval/vectors';
import type { Progress } from '../base/progress.js';
import { attemptTexts, dimensionIn, isChoosy, type Attempt } from '../models/embed-texts.js';
import { erasureMark } from './erasure-mark.js';
import { VectorFolder } from './folder.js';
import { coverageOf, nextBatch, waitingIn } from './pending.js';
import type { VectorSources } from './sources.js';
import { StoreVectors } from './store-vectors.js';

export interface FillOptions {
  /** In passages. */
  onProgress?: Progress;
  /** Stands in for the session's embedder, such as one with a cache in front. */
  embedder?: Embedder;
}

const TURN_POLL_MS = 50;
/** Texts go to the model and to the disk in steps of this many, which is all that a kill can lose. */
const STEP_TEXTS = 256;
/** An endpoint's vectors are paid for, and its next request may be the one that finds the quota spent. */
const ENDPOINT_STEP_TEXTS = 32;

/** One session's vectors for the model in use. */
export class SessionVectors {
  readonly folder: VectorFolder;
  readonly store: StoreVectors;
  private file: VectorFile | undefined;
  /** By `contentKey`: refusals that the file does not hold yet, since their passages are not done. */
  private readonly refused = new Map<string, 'skipped' | 'shortened'>();
  private hasToldOfRefusal = false;

  constructor(
    private readonly sources: VectorSources,
    path: string,
    private readonly closing: AbortSignal,
  ) {
    this.folder = new VectorFolder(path);
    this.store = new StoreVectors(sources.log);
  }

  embedder(): Promise<Embedder> {
    const { embedder } = this.sources;
    if (embedder) return embedder.open();
    throw new ZaxyError('invalid_settings', 'No embedding model is set.', {
      remediation: 'Set EMBEDDING_PROVIDER to local, openai or local-http.',
    });
  }

  /** The model's file, up to date. Until a vector has shown the dimension, the likeliest one. */
  async fileOf({ model, dimension: stated }: Embedder, seen?: number): Promise<VectorFile> {
    const dimension =
      seen ??
      this.file?.space.dimension ??
      stated ??
      this.folder.spaces().find((space) => space.model === model)?.dimension ??
      1;
    if (this.file?.space.dimension !== dimension)
      this.file = this.folder.file({ model, dimension });
    const { file } = this;
    file.refresh();
    const { head } = file;
    // A log that was replaced or cut back has other passages under the same numbers.
    if (head && (await this.sources.log.get([head]))[0]?.hash !== head.hash)
      await this.folder.write(() => file.remove());
    return file;
  }

  /** The other models that this session has vectors of on this machine. */
  otherSpaces({ space: own }: VectorFile): Space[] {
    return this.folder
      .spaces()
      .filter(({ model, dimension }) => model !== own.model || dimension !== own.dimension);
  }

  /** Embeds every passage that has no vector yet, taking turns with other processes. */
  async fill(options: FillOptions = {}): Promise<VectorCoverage> {
    const embedder = options.embedder ?? (await this.embedder());
    for (;;) {
      this.closing.throwIfAborted();
      const coverage = await this.sources.read(async (ledger) =>
        coverageOf(await this.fileOf(embedder), ledger),
      );
      options.onProgress?.(coverage.passages - waitingIn(coverage), coverage.passages);
      if (waitingIn(coverage) === 0) return coverage;
      const turn = this.folder.tryTurn();
      if (turn) await this.embedBatch(embedder).finally(() => turn.release());
      await (turn ? yieldTurn() : sleep(TURN_POLL_MS));
    }
  }

  /** Has the next `fill` send what the model refused, in batches of the full size. */
  async forgetRefusals(embedder: Embedder): Promise<void> {
    if (isChoosy(embedder))
      this.folder.noteBatchLimit(embedder.address, (embedder.batchLimit = undefined));
    this.refused.clear();
    const file = await this.fileOf(embedder);
    if (file.refusals.size === 0) return;
    await this.folder.write(() => {
      file.refresh();
      file.rewrite((seq) => !file.refusals.has(seq));
    });
  }

  /** Gives the backend the vectors of facts that it lacks. Returns the other models that it holds. */
  async share(): Promise<string[]> {
    const store = await this.sources.projector.level();
    if (!store) return [];
    const file = await this.fileOf(await this.embedder());
    return this.sources.read((ledger) => this.store.level(store, file, ledger));
  }

  private async embedBatch(embedder: Embedder): Promise<void> {
    const { sources, folder } = this;
    const { file, batch, head, mark } = await sources.read(async (ledger) => {
      await folder.dropErased(ledger);
      const file = await this.fileOf(embedder);
      const batch = await nextBatch(file, sources.log, ledger);
      const { seq = 0, hash = '' } = ledger.map.cursor ?? {};
      return { file, batch, head: { seq, hash }, mark: erasureMark(ledger) };
    });
    const add = (to: VectorFile, addition: Parameters<VectorFile['append']>[0]): Promise<void> =>
      folder.write(() => {
        // An erasure since the texts were read may have taken one of them.
        if (folder.erasedUpTo() !== mark || !to.append({ ...addition, head })) return;
        sources.warnCaller(
          'The vector cache was damaged. The lost vectors will be computed again.',
        );
      });

    const refused = new Map([...[...file.refusals.values()].flat(), ...this.refused]);
    const texts = [...new Set([...batch.values()].flat())].filter((text) => {
      const key = contentKey(text);
      return !file.vector(key) && refused.get(key) !== 'skipped';
    });
    const step = isChoosy(embedder) ? ENDPOINT_STEP_TEXTS : STEP_TEXTS;
    for (let from = 0; from < texts.length; from += step) {
      const some = texts.slice(from, from + step);
      const attempts = await this.attempt(embedder, some);
      const vectors = new Map<string, ReturnType<typeof quantise>>();
      for (const [at, { vector, refusal }] of attempts.entries()) {
        const key = contentKey(some[at] ?? '');
        if (vector) vectors.set(key, quantise(vector));
        if (refusal) this.refused.set(key, vector ? 'shortened' : 'skipped');
      }
      const own = await this.fileOf(embedder, dimensionIn(attempts));
      await add(own, { vectors });
      // The guess at the dimension was wrong, and so perhaps the choice of passages.
      if (own !== file) return;
    }
    const passages = new Map(Array.from(batch, ([seq, chunks]) => [seq, chunks.map(contentKey)]));
    await add(file, { passages, refused: new Map([...refused, ...this.refused]) });
    this.refused.clear();
  }

  /** With the batch limit that any process has found. Tells of the first refusal, in the model's words. */
  private async attempt(embedder: Embedder, texts: readonly string[]): Promise<Attempt[]> {
    if (!isChoosy(embedder)) return attemptTexts(embedder, texts, this.closing);
    embedder.batchLimit = this.folder.batchLimit(embedder.address);
    const attempts = await attemptTexts(embedder, texts, this.closing).finally(() =>
      this.folder.noteBatchLimit(embedder.address, embedder.batchLimit),
    );
    const refusal = attempts.find((each) => each.refusal)?.refusal;
    if (refusal && !this.hasToldOfRefusal)
      this.sources.warnCaller(`A text was refused, and the others are embedded. ${refusal}`);
    this.hasToldOfRefusal ||= refusal !== undefined;
    return attempts;
  }
}
