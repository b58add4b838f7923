import {
  isObject,
  MASK,
  maskSecrets,
  type EventDraft,
  type Json,
  type JsonObject,
} from '@zaxy/eventloom';
import { clip } from '@zaxy/text';
import { tryParseObject } from '../input/values.js';
import { cleanText } from '../text/clean.js';
import { objectsIn, readReply, textOf, type Reply } from './reply.js';

/** One call to an OpenAI-compatible API, as a proxy saw it. */
export interface Packet {
  /** Without the query, which may hold a key. */
  path: string;
  status: number;
  durationMs: number;
  request: string;
  response: string;
  /** Whether a body was cut short. */
  incomplete: boolean;
  /** Why the API's reply did not come, or did not come to its end. */
  failure?: string;
  /** Whether the client left before the reply's end. */
  abandoned?: boolean;
  /** What the call authenticated with. These are masked whatever they look like. */
  credentials: readonly string[];
}

const MAX_TEXT_LENGTH = 32_000;
const MAX_LABEL_LENGTH = 256;
const MAX_TOOLS = 50;
/** Local servers take stand-ins such as "none" or "ollama", which are also ordinary words. */
const MIN_CREDENTIAL_LENGTH = 8;

/** Each request repeats the conversation so far; only what follows the model's last turn is new. */
function newPrompt(request: JsonObject, messages: JsonObject[]): string {
  if (messages.length === 0) return textOf(request.prompt ?? request.input);
  const last = messages.findLastIndex(
    ({ role, type }) => role === 'assistant' || type === 'function_call',
  );
  return messages
    .slice(last + 1)
    .filter(({ role }) => role === 'user')
    .map(({ content }) => textOf(content))
    .join('\n');
}

function tokenCounts(usage: Json | undefined): JsonObject | undefined {
  if (!isObject(usage)) return undefined;
  return Object.fromEntries(
    Object.entries(usage).filter(
      ([name, count]) => name.endsWith('_tokens') && typeof count === 'number',
    ),
  );
}

/** What went wrong, where the API did not say so in a form that is understood. */
function failureOf({ failure, abandoned }: Packet, reply: Reply): string {
  if (failure) return failure;
  return reply.isCutOff && !abandoned ? 'The stream ended before the reply was complete.' : '';
}

export function capturePacket(packet: Packet): EventDraft {
  const credentials = packet.credentials.filter(({ length }) => length >= MIN_CREDENTIAL_LENGTH);
  const stored = (text: string, length = MAX_TEXT_LENGTH): string | undefined => {
    const masked = credentials.reduce(
      (rest, secret) => rest.replaceAll(secret, MASK),
      cleanText(text),
    );
    // A cut through a secret would leave a part that no longer looks like one.
    return clip(masked.length > length ? maskSecrets(masked) : masked, length).trim() || undefined;
  };
  const request = tryParseObject(packet.request) ?? {};
  const messages = objectsIn(request.messages ?? request.input);
  const reply = readReply(packet.response);
  const tools = reply.tools.slice(0, MAX_TOOLS).map((name) => stored(name, MAX_LABEL_LENGTH));
  return {
    type: 'llm.packet.completed',
    actor: 'zaxy-packet-analyzer',
    payload: {
      source: 'packet-analyzer',
      provider_path: stored(packet.path, MAX_LABEL_LENGTH),
      status_code: packet.status,
      duration_ms: packet.durationMs,
      model: stored(textOf(reply.model ?? request.model), MAX_LABEL_LENGTH),
      message_count: messages.length || undefined,
      // The input of an embeddings call is a document, not something said.
      prompt: packet.path.endsWith('/embeddings')
        ? undefined
        : stored(newPrompt(request, messages)),
      reply: stored(reply.text),
      tool_calls: tools.length > 0 ? tools : undefined,
      error: stored(reply.error ?? failureOf(packet, reply)),
      usage: tokenCounts(reply.usage),
      incomplete: packet.incomplete || reply.isCutOff || undefined,
    },
  };
}
