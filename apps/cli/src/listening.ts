import { InvalidArgumentError } from 'commander';

export function portNumber(value: string): number {
  if (/^\d{1,5}$/.test(value) && Number(value) < 65_536) return Number(value);
  throw new InvalidArgumentError('It must be a port from 1 to 65535, or 0 for any free one.');
}

/** Resolves with the name of the first signal to stop. The same one again ends the process. */
export function stopSignal(): Promise<string> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, resolve);
  });
}
