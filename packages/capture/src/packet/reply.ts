import { isObject, type Json, type JsonObject } from '@zaxy/eventloom';
import { tryParseObject } from '../input/values.js';

export interface Reply {
  text: string;
  /** The names of the tools that the model called. */
  tools: string[];
  model?: Json;
  usage?: Json;
  error?: string;
  /** Whether it is a stream of a known API that stops before its closing event. */
  isCutOff?: boolean;
}

/** Some servers close a chat's stream with `[DONE]` alone, and some with a `finish_reason` alone. */
const DONE = '[DONE]';
const OPENING_EVENT = /^(?:response\.|message_start$|content_block_)/;
const CLOSING_EVENT = /^(?:response\.(?:completed|failed|incomplete)|message_stop)$/;

export function objectsIn(value: Json | undefined): JsonObject[] {
  return [value].flat().filter((each) => isObject(each));
}

/** A message's content: text, or parts of which only the text counts. */
export function textOf(content: Json | undefined): string {
  if (typeof content === 'string') return content;
  return objectsIn(content)
    .flatMap(({ text }) => (typeof text === 'string' ? [text] : []))
    .join('\n');
}

function namesIn(calls: JsonObject[]): string[] {
  return calls.flatMap(({ name }) => (typeof name === 'string' && name ? [name] : []));
}

function describeError(error: Json): string {
  if (!isObject(error)) return textOf(error) || JSON.stringify(error);
  return textOf(error.message) || textOf(error.code) || textOf(error.type) || JSON.stringify(error);
}

function errorIn(piece: JsonObject, whole: JsonObject): string | undefined {
  const [choice] = objectsIn(whole.choices);
  const error = whole.error ?? choice?.error;
  if (error) return describeError(error);
  // The Responses API's `error` event, and older vLLM's, are the error itself.
  if (piece.type === 'error' || piece.object === 'error') return describeError(piece);
  if (
    piece.type === 'response.failed' ||
    (whole.object === 'response' && whole.status === 'failed')
  )
    return 'The response failed.';
  if (piece.type !== 'response.incomplete' && whole.status !== 'incomplete') return undefined;
  const [details] = objectsIn(whole.incomplete_details);
  return `The response is incomplete: ${textOf(details?.reason) || 'no reason was given'}.`;
}

/** Chat Completions and Completions. */
function takeChoices(reply: Reply, { choices }: JsonObject): void {
  for (const choice of objectsIn(choices).filter(({ index }) => !index)) {
    const [message] = objectsIn(choice.message ?? choice.delta);
    reply.text += textOf(message?.content ?? choice.text);
    reply.tools.push(
      ...namesIn(objectsIn(message?.tool_calls).flatMap((call) => objectsIn(call.function))),
    );
  }
}

/** Responses. Its closing event repeats all that was streamed. */
function takeOutput(reply: Reply, piece: JsonObject, whole: JsonObject): void {
  if (piece.type === 'response.output_text.delta') reply.text += textOf(piece.delta);
  const output = objectsIn(whole.output);
  if (output.length === 0) return;
  const messages = output.filter(({ type }) => type === 'message');
  reply.text = messages.map(({ content }) => textOf(content)).join('\n') || reply.text;
  reply.tools = namesIn(output);
}

/** Anthropic's Messages. */
function takeBlocks(reply: Reply, piece: JsonObject): void {
  if (piece.type === 'content_block_delta') reply.text += textOf(objectsIn(piece.delta));
  const blocks = objectsIn(piece.type === 'message' ? piece.content : piece.content_block);
  reply.text += textOf(blocks);
  reply.tools.push(...namesIn(blocks));
}

/** Takes in a whole reply or one streamed piece. */
function take(reply: Reply, piece: JsonObject): void {
  const inner = piece.type === 'message_start' ? piece.message : piece.response;
  const whole = isObject(inner) ? inner : piece;
  reply.model = whole.model ?? reply.model;
  if (isObject(whole.usage)) reply.usage = { ...objectsIn(reply.usage)[0], ...whole.usage };
  // A later event only repeats that the call failed.
  reply.error ??= errorIn(piece, whole);
  takeChoices(reply, whole);
  takeOutput(reply, piece, whole);
  takeBlocks(reply, piece);
}

/** An event's data may span lines. Some servers leave out the blank line between events. */
function* piecesOf(stream: string): Generator<JsonObject> {
  for (const event of stream.replace(/\r\n?/g, '\n').split('\n\n')) {
    const lines = Array.from(event.matchAll(/^(?:data|error):([^\n]*)/gm), ([, data = '']) => data);
    // A server that fails midway may write its error as bare JSON.
    const joined = tryParseObject(lines.length > 0 ? lines.join('\n') : event);
    // llama.cpp once sent errors in a field of their own.
    if (/^(?:event: ?error *$|error:)/m.test(event) && (joined ?? !lines.some(tryParseObject)))
      yield { error: joined?.error ?? joined ?? (lines.join('\n').trim() || 'error') };
    else if (joined) yield joined;
    else yield* lines.map(tryParseObject).filter((piece) => piece !== undefined);
    if (lines.some((line) => line.trim() === DONE)) yield { type: DONE };
  }
}

const opens = ({ type, choices }: JsonObject): boolean =>
  choices !== undefined || OPENING_EVENT.test(textOf(type));
const closes = ({ type, choices }: JsonObject): boolean =>
  type === DONE ||
  CLOSING_EVENT.test(textOf(type)) ||
  objectsIn(choices).some((choice) => choice.finish_reason);

/** Reads a JSON body, or a stream of server-sent events, whole or cut short. */
export function readReply(body: string): Reply {
  const text = body.replace(/^\ufeff/, '');
  // Gemini puts an error in a list.
  const whole = tryParseObject(text) ?? tryParseObject(text.trim().replace(/^\[|\]$/g, ''));
  const pieces = whole ? [whole] : [...piecesOf(text)];
  const reply: Reply = { text: '', tools: [] };
  for (const piece of pieces) take(reply, piece);
  reply.isCutOff = !whole && pieces.some(opens) && !pieces.some(closes);
  return reply;
}
