import { isObject, type Json, type JsonObject } from '@zaxy/eventloom';
import { tryParseObject } from '../input/values.js';

export interface Reply {
  text: string;
  /** The names of the tools that the model called. */
  tools: string[];
  model?: Json;
  usage?: Json;
  error?: string;
}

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

/** Takes in a whole reply or one streamed piece, of Chat Completions, Completions or Responses. */
function take(reply: Reply, piece: JsonObject): void {
  const whole = isObject(piece.response) ? piece.response : piece;
  reply.model = whole.model ?? reply.model;
  reply.usage = whole.usage ?? reply.usage;
  if (whole.error) reply.error = textOf(isObject(whole.error) ? whole.error.message : whole.error);

  for (const choice of objectsIn(whole.choices).filter(({ index }) => !index)) {
    const [message] = objectsIn(choice.message ?? choice.delta);
    reply.text += textOf(message?.content ?? choice.text);
    reply.tools.push(
      ...namesIn(objectsIn(message?.tool_calls).flatMap((call) => objectsIn(call.function))),
    );
  }
  if (piece.type === 'response.output_text.delta') reply.text += textOf(piece.delta);
  const output = objectsIn(whole.output);
  if (output.length === 0) return;
  const messages = output.filter(({ type }) => type === 'message');
  reply.text = messages.map(({ content }) => textOf(content)).join('\n');
  reply.tools = namesIn(output);
}

/** Reads a JSON body, or a stream of server-sent events, whole or cut short. */
export function readReply(body: string): Reply {
  const whole = tryParseObject(body);
  const pieces = whole
    ? [whole]
    : Array.from(body.matchAll(/^data:([^\r\n]*)/gm), ([, data = '']) => tryParseObject(data));
  const reply: Reply = { text: '', tools: [] };
  for (const piece of pieces) if (piece) take(reply, piece);
  return reply;
}
