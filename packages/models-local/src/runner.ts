// The program of a model's process.
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { loadModel, type Infer } from './inference.js';
import type { Launch, Message, Request } from './protocol.js';

const launch = JSON.parse(process.argv[2] ?? '') as Launch;
let loading: Promise<Infer> | undefined;

function send(message: Message): void {
  if (process.connected) process.send?.(message);
}

function model(): Promise<Infer> {
  loading ??= loadModel(launch, (downloaded, total) => send({ downloaded, total })).catch(
    (error: unknown) => {
      loading = undefined;
      throw error;
    },
  );
  return loading;
}

async function answer({ id, texts, query, recipe }: Request): Promise<void> {
  try {
    const infer = await model();
    const outputs: Float32Array[] = [];
    for (const text of texts) {
      outputs.push(await infer(text, recipe, query));
      // Requests take turns text by text, so a question never waits behind a whole batch.
      await yieldTurn();
    }
    send({ id, outputs });
  } catch (error) {
    send({ id, failure: error instanceof Error ? error.message : String(error) });
  }
}

process.on('message', (request: Request) => void answer(request));
// A download under way must not keep it alive once Zaxy has gone.
process.on('disconnect', () => process.exit());
