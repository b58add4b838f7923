// The recipe names the model's vectors, so it is read here, without starting the model's process.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { messageOf, systemCodeOf, ZaxyError, type Json } from '@zaxy/eventloom';
import type { Launch, Recipe } from './protocol.js';
import { readRecipe, type ReadFile } from './recipe.js';

const HUB = 'https://huggingface.co';
/** In a cached model's folder: when to ask the hub for its recipe again, or `never`. */
const ASK_AGAIN = '.zaxy-ask-again';
/** The hub answers 401 for a model that it lacks, and some mirrors 403 for a file. */
const ABSENT = [401, 403, 404];
const DAY_MS = 86_400_000;
/** A model that is already here must not wait long for a network that is not. */
const [TIMEOUT_MS, CACHED_TIMEOUT_MS] = [60_000, 3000];

const parse = (text: string): Json => JSON.parse(text.replace(/^\ufeff/, '')) as Json;

function inFolder(folder: string): ReadFile {
  return (name) => {
    const path = join(folder, name);
    try {
      return Promise.resolve(existsSync(path) ? parse(readFileSync(path, 'utf8')) : undefined);
    } catch (error) {
      const message = `${path} cannot be read: ${messageOf(error)}`;
      const remediation = 'Correct the file, or download the model again.';
      return Promise.reject(new ZaxyError('model_unavailable', message, { remediation }));
    }
  };
}

/** The cache may be read-only, as in a container image. */
function keep(folder: string, name: string, text: string): void {
  try {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  } catch (error) {
    if (!systemCodeOf(error)) throw error;
  }
}

async function download(
  { source, hub = HUB }: Launch,
  env: NodeJS.ProcessEnv,
  folder: string,
  timeoutMs: number,
): Promise<Recipe> {
  const { dispatcherFor, fetch } = await import('@zaxy/http-guard/outgoing');
  const base = new URL(`${hub.replace(/\/$/, '')}/${source}/resolve/main/`);
  const token = base.origin === HUB && (env.HF_TOKEN ?? env.HF_ACCESS_TOKEN);
  const signal = AbortSignal.timeout(timeoutMs);
  const dispatcher = dispatcherFor(base, { setting: (name) => env[name], signal });
  const headers = token ? { authorization: `Bearer ${token}` } : undefined;
  const get = async (name: string): Promise<string | undefined> => {
    const response = await fetch(new URL(name, base), { headers, dispatcher, signal });
    const text = await response.text();
    if (response.ok) return text;
    if (ABSENT.includes(response.status)) return undefined;
    throw new Error(`${base.host} answered ${response.status}`);
  };
  // Otherwise a misspelt name would pass for a model without a recipe.
  if (!(await get('config.json')))
    throw new Error(`${base.host} has no such model, or does not give it out`);
  return readRecipe(source, async (name) => {
    const text = await get(name);
    const value = text === undefined ? undefined : parse(text);
    if (text) keep(folder, name, text);
    return value;
  });
}

/** From the model's folder, or from the hub once and the cache afterwards. */
export async function recipeOf(launch: Launch, env: NodeJS.ProcessEnv): Promise<Recipe> {
  const { source, cacheFolder } = launch;
  const folder = isAbsolute(source) ? source : join(cacheFolder, source);
  const notePath = join(folder, ASK_AGAIN);
  const note = existsSync(notePath) ? readFileSync(notePath, 'utf8') : '';
  if (isAbsolute(source) || note === 'never' || Number(note) > Date.now())
    return readRecipe(source, inFolder(folder));

  const isCached = existsSync(join(folder, 'onnx'));
  try {
    const recipe = await download(launch, env, folder, isCached ? CACHED_TIMEOUT_MS : TIMEOUT_MS);
    keep(folder, ASK_AGAIN, 'never');
    return recipe;
  } catch (error) {
    if (error instanceof ZaxyError) throw error;
    if (isCached) {
      // It was downloaded without its recipe, and works on as it did until the hub can be reached.
      keep(folder, ASK_AGAIN, String(Date.now() + DAY_MS));
      return readRecipe(source, inFolder(folder));
    }
    let cause = error;
    while (cause instanceof Error && cause.cause) cause = cause.cause;
    const message = `The model ${source} cannot be downloaded: ${messageOf(cause)}.`;
    throw new ZaxyError('model_unavailable', message, {
      remediation: 'Check EMBEDDING_MODEL, the network and HTTPS_PROXY, then run `zaxy embed`.',
    });
  }
}
