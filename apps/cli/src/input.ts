import { ZaxyError } from '@zaxy/eventloom';

const MAX_INPUT_BYTES = 8 << 20;

export async function readStdin(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_INPUT_BYTES) {
      throw new ZaxyError('limit_exceeded', 'Standard input is larger than 8 MiB.', {
        remediation: 'An event can be at most 1 MiB. Use `zaxy import` for large files.',
      });
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks)
    .toString()
    .replace(/^\ufeff/, '');
}
