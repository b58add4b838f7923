import { ZaxyError } from '@zaxy/eventloom';
import type { Embedder, ModelContext, Reranker } from '@zaxy/retrieval';
import { defaultOf, withDeadline, type Settings } from '@zaxy/workspace';
import { numberSetting } from './limits.js';

export interface ModelOptions {
  /** A model of your own, in place of the one that `EMBEDDING_PROVIDER` names. */
  embedder?: Embedder;
  /** Likewise for `RERANKER_PROVIDER`. */
  reranker?: Reranker;
  /** Told how much of a local model has been downloaded, in bytes. */
  onDownload?: ModelContext['onDownload'];
}

/** One model, which is created on first use, and again after a failure. */
export class ModelSlot<T extends Embedder | Reranker> {
  private opening: Promise<T> | undefined;
  private opened: T | undefined;
  private overdue: Promise<unknown> | undefined;

  constructor(
    private readonly kind: string,
    private readonly settings: Settings,
    private readonly create: () => Promise<T>,
  ) {}

  open(): Promise<T> {
    return (this.opening ??= this.create().then(
      (model) => (this.opened = model),
      (error: unknown) => {
        this.opening = undefined;
        throw error;
      },
    ));
  }

  /** For a caller who is waiting. While a call that ran out of time is still open, fails at once. */
  async promptly<R>(use: (model: T) => Promise<R>): Promise<R> {
    const name = 'ZAXY_MODEL_TIMEOUT_MS';
    const limit = numberSetting(this.settings.get, name, 3_600_000) ?? Number(defaultOf(name));
    const late = (): ZaxyError =>
      new ZaxyError('model_unavailable', `The ${this.kind} did not answer in ${limit} ms.`, {
        remediation:
          'If the model is still downloading, run `zaxy embed` to finish. Otherwise run `zaxy doctor`.',
      });
    if (this.overdue) throw late();
    const work = this.open().then(use);
    return withDeadline(work, limit, () => {
      this.overdue = Promise.allSettled([work]).then(() => (this.overdue = undefined));
      return late();
    });
  }

  close(): void {
    this.opened?.close?.();
  }
}

/** The models that the user picked. Their code is not even loaded until one is used. */
export class Models {
  readonly embedder: ModelSlot<Embedder> | undefined;
  readonly reranker: ModelSlot<Reranker> | undefined;

  constructor(settings: Settings, { embedder, reranker, onDownload }: ModelOptions) {
    const context = { root: settings.root, setting: settings.get, onDownload };
    const isSet = (name: string): boolean =>
      (settings.get(name) ?? 'none').toLowerCase() !== 'none';
    const providers = (): Promise<typeof import('./providers.js')> => import('./providers.js');
    if (embedder ?? isSet('EMBEDDING_PROVIDER')) {
      const create = async (): Promise<Embedder> => {
        const created = embedder ?? (await (await providers()).createEmbedder(context));
        await created.prepare?.();
        return created;
      };
      this.embedder = new ModelSlot('embedder', settings, create);
    }
    if (reranker ?? isSet('RERANKER_PROVIDER')) {
      const create = async (): Promise<Reranker> =>
        reranker ?? (await providers()).createReranker(context);
      this.reranker = new ModelSlot('reranker', settings, create);
    }
  }

  close(): void {
    this.embedder?.close();
    this.reranker?.close();
  }
}
