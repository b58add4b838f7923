import { fork, type ChildProcess } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { ZaxyError } from '@zaxy/eventloom';
import type { Launch, Message, Request } from './protocol.js';

/** Through `dist`, so that this file finds it from `src` as well. */
const RUNNER = fileURLToPath(new URL('../dist/runner.js', import.meta.url));
/** Each agent has a server of its own, and a loaded model holds about 200 MB. */
const IDLE_MS = 300_000;
const KEPT_ERROR_OUTPUT = 2000;

interface Waiting {
  resolve: (outputs: Float32Array[]) => void;
  reject: (error: Error) => void;
}

/**
 * A model in a process of its own, started on first use and again after a crash or a rest. Inference blocks
 * the thread that asks for it, and a fault in the native runtime would take a server with it.
 */
export class ModelProcess {
  private child: ChildProcess | undefined;
  private readonly waiting = new Map<number, Waiting>();
  private lastId = 0;
  private idle: NodeJS.Timeout | undefined;

  constructor(
    private readonly launch: Launch,
    private readonly env: NodeJS.ProcessEnv,
    private readonly onDownload?: (bytes: number, total: number) => void,
  ) {}

  run(work: Omit<Request, 'id'>): Promise<Float32Array[]> {
    const child = (this.child ??= this.start());
    const id = ++this.lastId;
    return new Promise((resolve, reject) => {
      this.waiting.set(id, { resolve, reject });
      this.holdWhileBusy();
      child.send({ id, ...work } satisfies Request);
    });
  }

  close(): void {
    if (this.child) this.end(this.child, 'it was closed');
  }

  private start(): ChildProcess {
    const child = fork(RUNNER, [JSON.stringify(this.launch)], {
      execArgv: [],
      env: this.env,
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    let errors = '';
    child.stderr?.on('data', (text) => (errors = `${errors}${text}`.slice(0, KEPT_ERROR_OUTPUT)));
    (child.stderr as { unref?: () => void } | null)?.unref?.();
    child.on('message', (message: Message) => this.receive(message));
    child.on('error', (error) => this.end(child, error.message));
    child.on('close', (code, signal) => {
      const cause = /^\w*Error\b.*/m.exec(errors)?.[0] ?? signal ?? `exit code ${code ?? 0}`;
      this.end(child, `its process ended (${cause})`);
    });
    return child;
  }

  private receive(message: Message): void {
    if (!('id' in message)) return this.onDownload?.(message.downloaded, message.total);
    const waiting = this.waiting.get(message.id);
    this.waiting.delete(message.id);
    this.holdWhileBusy();
    if ('outputs' in message) waiting?.resolve(message.outputs);
    else waiting?.reject(this.failure(message.failure));
  }

  /** An idle model does not keep the program that uses it from ending. */
  private holdWhileBusy(): void {
    const method = this.waiting.size > 0 ? 'ref' : 'unref';
    this.child?.[method]();
    this.child?.channel?.[method]();
    clearTimeout(this.idle);
    if (this.waiting.size === 0) this.idle = setTimeout(() => this.close(), IDLE_MS).unref();
  }

  private end(child: ChildProcess, reason: string): void {
    if (child !== this.child) return;
    this.child = undefined;
    child.kill();
    for (const { reject } of this.waiting.values()) reject(this.failure(reason));
    this.waiting.clear();
  }

  private failure(reason: string): ZaxyError {
    const { kind, source, cacheFolder } = this.launch;
    const setting = kind === 'embedder' ? 'EMBEDDING_MODEL' : 'RERANKER_MODEL';
    return new ZaxyError(
      'model_unavailable',
      `The model ${source} failed: ${reason.replace(/\.$/, '')}.`,
      {
        remediation: `Check ${setting} and the network, then run \`zaxy embed\`. Delete a damaged download from ${cacheFolder}.`,
      },
    );
  }
}
