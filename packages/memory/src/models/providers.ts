import { ZaxyError } from '@zaxy/eventloom';
import type { Embedder, ModelContext, Reranker } from '@zaxy/retrieval';
import { defaultOf, loadOptional } from '@zaxy/workspace';
import { hashEmbedder } from './hash-embedder.js';
import { httpEmbedder } from './http-embedder.js';
import { MAX_DIMENSION, numberSetting } from './limits.js';

interface LocalModels {
  createEmbedder(context: ModelContext): Embedder;
  createReranker(context: ModelContext): Reranker;
}

type Providers<T> = Readonly<Record<string, (context: ModelContext) => T | Promise<T>>>;

const badSetting = (message: string, remediation: string): ZaxyError =>
  new ZaxyError('invalid_settings', message, { remediation });
const localModels = (setting: string): Promise<LocalModels> =>
  loadOptional('@zaxy/models-local', `${setting}=local`);
const dimensionOf = ({ setting }: ModelContext): number | undefined =>
  numberSetting(setting, 'EMBEDDING_DIMENSION', MAX_DIMENSION);

function urlOf(name: string, value = ''): URL {
  const url = URL.canParse(value) ? new URL(value) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw badSetting(
    `${name} must be an http or https address without a password.`,
    `For example: ${name}=http://localhost:11434/v1`,
  );
}

function underBase(url: URL): URL {
  url.pathname = url.pathname.replace(/(?:\/embeddings)?\/?$/, '/embeddings');
  return url;
}

/** `fetch` would quote a key that cannot be a header. */
function apiKeyOf({ setting }: ModelContext, name: string): string | undefined {
  const key = setting(name);
  if (key === undefined || /^[\x20-\x7e]*$/.test(key)) return key;
  throw badSetting(
    `${name} contains a line break or another character that is not valid in an API key.`,
    'Copy it again.',
  );
}

const EMBEDDERS: Providers<Embedder> = {
  hash: (context) => hashEmbedder(dimensionOf(context)),
  local: async (context) => (await localModels('EMBEDDING_PROVIDER')).createEmbedder(context),
  openai(context) {
    const { setting } = context;
    const [base, apiKey] = [setting('OPENAI_BASE_URL'), apiKeyOf(context, 'OPENAI_API_KEY')];
    if (!base && !apiKey)
      throw badSetting('EMBEDDING_PROVIDER=openai needs a key.', 'Set OPENAI_API_KEY.');
    return httpEmbedder({
      url: underBase(urlOf('OPENAI_BASE_URL', base ?? defaultOf('OPENAI_BASE_URL'))),
      model:
        setting('OPENAI_EMBEDDING_MODEL') ??
        setting('EMBEDDING_MODEL') ??
        defaultOf('OPENAI_EMBEDDING_MODEL'),
      apiKey,
      dimension: dimensionOf(context),
      settings: 'OPENAI_API_KEY, OPENAI_BASE_URL and OPENAI_EMBEDDING_MODEL',
      setting,
    });
  },
  'local-http'(context) {
    const url = urlOf('EMBEDDING_HTTP_URL', context.setting('EMBEDDING_HTTP_URL'));
    if (url.pathname === '/') url.pathname = '/v1';
    return httpEmbedder({
      url: /\/v\d+\/?$/.test(url.pathname) ? underBase(url) : url,
      model: context.setting('EMBEDDING_MODEL'),
      apiKey: apiKeyOf(context, 'EMBEDDING_HTTP_API_KEY'),
      settings: 'that its server is running, EMBEDDING_HTTP_URL and EMBEDDING_MODEL',
      setting: context.setting,
    });
  },
};

const RERANKERS: Providers<Reranker> = {
  local: async (context) => (await localModels('RERANKER_PROVIDER')).createReranker(context),
};

function chosen<T>(providers: Providers<T>, name: string, context: ModelContext): T | Promise<T> {
  const value = context.setting(name)?.toLowerCase() ?? '';
  const create = Object.hasOwn(providers, value) ? providers[value] : undefined;
  if (create) return create(context);
  throw badSetting(
    `${name}=${value.slice(0, 40)} is not known.`,
    `Use one of ${Object.keys(providers).join(', ')} or none.`,
  );
}

export const createEmbedder = (context: ModelContext): Embedder | Promise<Embedder> =>
  chosen(EMBEDDERS, 'EMBEDDING_PROVIDER', context);
export const createReranker = (context: ModelContext): Reranker | Promise<Reranker> =>
  chosen(RERANKERS, 'RERANKER_PROVIDER', context);
