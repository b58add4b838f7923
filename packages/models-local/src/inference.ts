import { isAbsolute } from 'node:path';
import {
  AutoModel,
  AutoModelForSequenceClassification,
  AutoTokenizer,
} from '@huggingface/transformers';
import { env, LogLevel } from '@huggingface/transformers';
import type { PreTrainedModel, PretrainedModelOptions, Tensor } from '@huggingface/transformers';
import type { Launch } from './protocol.js';

/** As publishers name the files under `onnx/`. The 8-bit ones run twice as fast, so they come first. */
const WEIGHT_FILES = ['model_quantized', 'model_quint8_avx2', 'model'];
const MAX_TOKENS = 256;
const MISSING_FILE = /not found|could not locate|forbidden access|unauthorized access/i;

export type Infer = (text: string, query?: string) => Promise<Float32Array>;

/** The mean of the tokens' states, up to its length. */
function pool(states: Tensor): Float32Array {
  const sums = new Float32Array(states.dims.at(-1) ?? 0);
  const data = states.data as Float32Array;
  for (let at = 0; at < data.length; at++)
    sums[at % sums.length] = (sums[at % sums.length] ?? 0) + (data[at] ?? 0);
  return sums;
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
  const limits = { truncation: true, max_length: MAX_TOKENS };
  // One text at a time: in a batch, an 8-bit model's output depends on the other texts.
  return async (text, query) => {
    const tokens =
      query === undefined
        ? tokenizer(text, limits)
        : tokenizer(query, { ...limits, text_pair: text });
    const output = (await model(tokens)) as { last_hidden_state: Tensor; logits: Tensor };
    return launch.kind === 'embedder'
      ? pool(output.last_hidden_state)
      : Float32Array.from(output.logits.data as Float32Array);
  };
}

/** Goes to the hub only for a model that the cache lacks. */
export async function loadModel(
  launch: Launch,
  onDownload: (bytes: number, total: number) => void,
): Promise<Infer> {
  env.logLevel = LogLevel.NONE;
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
