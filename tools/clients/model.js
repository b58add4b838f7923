import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { encoderFor } from './wire.js';

const newId = () => randomBytes(12).toString('hex');

/** Every string of a request, so that a test can look for words without knowing the API. */
function wordsOf(value) {
  if (typeof value === 'string') return value;
  return value && typeof value === 'object' ? Object.values(value).map(wordsOf).join('\n') : '';
}

/** A model on loopback that takes the steps it was given, in order, and keeps what it was sent. */
export class ScriptedModel {
  #server = createServer((request, response) => void this.#answer(request, response));
  #script = { steps: [] };
  #ownCalls = [];
  /** Of the current script: `{ words, tools, isSubagent }` for each request that offered tools. */
  requests = [];

  async start() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${this.#server.address().port}`;
  }

  /** `subagent` is `{ task, steps }`, for the requests of an agent that was given that task. */
  play(steps, subagent) {
    this.#script = { steps: [...steps], subagent: subagent && structuredClone(subagent) };
    this.#ownCalls = [];
    this.requests = [];
  }

  get stepsLeft() {
    return this.#script.steps.length + (this.#script.subagent?.steps.length ?? 0);
  }

  #nextStep(body) {
    const tools = body.tools ?? body.input?.find((item) => item.tools)?.tools;
    // Clients also ask for titles and summaries.
    if (!tools?.length) return { text: 'Untitled' };
    const words = wordsOf(body);
    const { steps, subagent } = this.#script;
    const isSubagent =
      !!subagent &&
      words.includes(subagent.task) &&
      !this.#ownCalls.some((id) => words.includes(id));
    this.requests.push({ words, tools: wordsOf(tools), isSubagent });
    const step = (isSubagent ? subagent.steps : steps).shift() ?? { text: 'Nothing more.' };
    if (!step.call) return step;
    const id = `call_${newId()}`;
    if (!isSubagent) this.#ownCalls.push(id);
    return { ...step, call: { ...step.call, id } };
  }

  async #answer(request, response) {
    const encode = encoderFor(new URL(request.url, 'http://model').pathname);
    const sent = await text(request);
    if (!encode) return void response.writeHead(404).end();
    const body = JSON.parse(sent);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(encode(this.#nextStep(body), newId(), body.model));
  }
}
