import { isAbsolute } from 'node:path';
import {
  AutoModel,
  AutoModelForSequenceClassification,
  AutoTokenizer,
} from '@huggingface/transformers';
import { env, LogLevel } from '@huggingface/transformers';
import type { PreTrainedModel, PreTrainedTokenizer } from '@huggingface/transformers';
import type { PretrainedModelOptions, Tensor } from '@huggingface/transformers';
import type { Dispatcher } from '@zaxy/http-guard/outgoing';
import { pool } from './pooling.js';
import type { Launch, Recipe } from './protocol.js';

/** As publishers name the files under `onnx/`. The 8-bit ones run twice as fast, so they come first. */
const WEIGHT_FILES = ['model_quantized', 'model_quint8_avx2', 'model'];
/** For a model that states no limit at all. */
const USUAL_MAX_TOKENS = 512;
const MISSING_FILE = /not found|could not locate|forbidden access|unauthorized access/i;

export type Infer = (text: string, recipe: Recipe, query?: string) => Promise<Float32Array>;

interface Output {
  last_hidden_state?: Tensor;
  /** Sentence Transformers' own export calls the states this. */
  token_embeddings: Tensor;
  logits: Tensor;
}

/** A tokenizer without a limit states 1e30. */
function mostTokens({ config }: PreTrainedModel, tokenizer: PreTrainedTokenizer): number {
  const { max_position_embeddings: positions = Infinity, pad_token_id: padding } = config as {
    max_position_embeddings?: number;
    pad_token_id?: number;
  };
  // RoBERTa and its kin count positions from after the padding token.
  const most = Math.min(tokenizer.model_max_length as number, positions - (padding === 1 ? 2 : 0));
  return most > 0 && most < 1e9 ? most : USUAL_MAX_TOKENS;
}

async function loadWeights(
  launch: Launch,
  options: PretrainedModelOptions,
): Promise<PreTrainedModel> {
  const loader = launch.kind === 'embedder' ? AutoModel : AutoModelForSequenceClassification;
  const session_options = { intraOpNumThreads: launch.threads, interOpNumThreads: 1 };
  let missing: unknown;
  for (const model_file_name of WEIGHT_FILES) {
    try {
      // The file's name says how it is quantised; `fp32` only keeps the library from adding to it.
      const file = { model_file_name, dtype: 'fp32' } as const;
      return await loader.from_pretrained(launch.source, { ...options, ...file, session_options });
    } catch (error) {
      if (!MISSING_FILE.test(String(error))) throw error;
      missing = error;
    }
  }
  throw missing;
}

async function load(launch: Launch, options: PretrainedModelOptions): Promise<Infer> {
  const model = await loadWeights(launch, options);
  const tokenizer = await AutoTokenizer.from_pretrained(launch.source, options);
  const most = mostTokens(model, tokenizer);
  const closing = tokenizer.encode('').at(-1);
  const isClosed = closing !== undefined && tokenizer.encode('a').at(-1) === closing;
  // One text at a time: in a batch, an 8-bit model's output depends on the other texts.
  return async (text, { poolings, maxTokens = most }, query) => {
    const limits = { truncation: true, max_length: Math.min(most, maxTokens) };
    if (query !== undefined) {
      const { logits } = (await model(tokenizer(query, { ...limits, text_pair: text }))) as Output;
      return Float32Array.from(logits.data as Float32Array);
    }
    const tokens = tokenizer(text, limits);
    // The library cuts off a long text's closing token too, which is all that some poolings read.
    if (isClosed) (tokens.input_ids.data as BigInt64Array).fill(BigInt(closing), -1);
    const output = (await model(tokens)) as Output;
    const states = output.last_hidden_state ?? output.token_embeddings;
    return pool(states.data as Float32Array, states.dims.at(-1) ?? 0, poolings);
  };
}

/** Through the proxy, whose settings this process has in its environment. */
function hubFetch(): typeof env.fetch {
  let dispatcher: Dispatcher | undefined;
  return async (url, init: object) => {
    const { dispatcherFor, fetch } = await import('@zaxy/http-guard/outgoing');
    dispatcher ??= dispatcherFor(new URL(url), { setting: (name) => process.env[name] });
    const response = await fetch(url, { ...init, dispatcher });
    // The library caches only a response of Node's own class.
    const { status, statusText, headers } = response;
    return new Response(response.body as ReadableStream | null, {
      status,
      statusText,
      headers: [...headers],
    });
  };
}

/** Goes to the hub only for a model that the cache lacks. */
export async function loadModel(
  launch: Launch,
  onDownload: (bytes: number, total: number) => void,
): Promise<Infer> {
  env.logLevel = LogLevel.NONE;
  env.fetch = hubFetch();
  env.cacheDir = launch.cacheFolder;
  if (launch.hub) env.remoteHost = launch.hub;
  try {
    return await load(launch, { local_files_only: true });
  } catch (error) {
    if (isAbsolute(launch.source)) throw error;
    return load(launch, {
      progress_callback(event) {
        if (event.status === 'progress' && event.file.endsWith('.onnx'))
          onDownload(event.loaded, event.total);
      },
    });
  }
}
