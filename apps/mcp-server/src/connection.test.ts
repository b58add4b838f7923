import { Memory } from '@zaxy/memory';
import { scratchDir } from '@zaxy/tools/testing';
import { expect, it, onTestFinished, vi } from 'vitest';

const _meta = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
};

it.each([
  ['@modelcontextprotocol/server', {}],
  ['@modelcontextprotocol/sdk/types.js', { _meta }],
])('does not load %s for a client of the other SDK', async (unneeded, params) => {
  vi.resetModules();
  vi.doMock(unneeded, () => {
    throw new Error('It was loaded.');
  });
  onTestFinished(() => vi.doUnmock(unneeded));
  await import('./internal/index.js');
  const { Connection } = await import('./connection.js');
  const { trustedService } = await import('./service.js');
  const memory = new Memory({ cwd: scratchDir() });
  onTestFinished(() => memory.close());

  const answer = await new Promise((resolve, reject) => {
    const send = async (message) => resolve(message);
    const connection = new Connection(trustedService(memory, { version: '0' }), send);
    connection.receive({ jsonrpc: '2.0', id: 1, method: 'tools/list', params }).catch(reject);
  });
  expect(answer.result.tools[0].name).toBe('memory_checkout');
});
