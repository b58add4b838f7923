import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { cliJson, runCli } from '@zaxy/tools/cli';
import { startProxy } from '@zaxy/tools/proxy';
import { makeCertificates } from '@zaxy/tools/servers';
import { scratchDir } from '@zaxy/tools/testing';
import { expect, it } from 'vitest';
import { send, startListener } from './remote.js';

const { caFile, certificateFile, keyFile } = await makeCertificates(scratchDir(), 'DNS:api.test');
const embeddings = (input) => JSON.stringify({ data: input.map(() => ({ embedding: [1, 2] })) });
const api = createServer(
  { cert: readFileSync(certificateFile), key: readFileSync(keyFile) },
  async (request, response) => response.end(embeddings((await json(request)).input)),
);

/** The only way to `https://api.test`. */
const startTunnel = () =>
  startProxy(undefined, (socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    api.emit('connection', socket);
  });
const TUNNEL = { method: 'CONNECT', url: 'api.test:443' };

const env = {
  PROJECTION_BACKEND: 'builtin',
  EMBEDDING_PROVIDER: 'openai',
  OPENAI_API_KEY: 'k',
  OPENAI_BASE_URL: 'https://api.test/v1',
  NODE_EXTRA_CA_CERTS: caFile,
  ...{ https_proxy: '', http_proxy: '', no_proxy: '' },
  ...{ HTTPS_PROXY: '', HTTP_PROXY: '', NO_PROXY: '' },
};

async function project() {
  const cwd = scratchDir();
  writeFileSync(join(cwd, 'note.md'), 'The cat sleeps.');
  await cliJson(['import', 'note.md'], { cwd, env });
  return cwd;
}

it('embeds through the proxy of a settings file, and still checks the certificate', async () => {
  const [cwd, proxy] = [await project(), await startTunnel()];
  writeFileSync(join(cwd, '.env.local'), `HTTPS_PROXY=${proxy.url}\n`);
  const untrusted = await runCli(['embed'], { cwd, env: { ...env, NODE_EXTRA_CA_CERTS: '' } });
  expect(untrusted.stderr).toContain('UNABLE_TO_VERIFY_LEAF_SIGNATURE');

  proxy.asked.length = 0;
  expect(await cliJson(['embed'], { cwd, env })).toMatchObject({ embedded: 1 });
  expect(proxy.asked).toEqual([TUNNEL]);
});

it('takes no proxy from a file that git tracks', async () => {
  const [cwd, own, foreign] = [await project(), await startTunnel(), await startTunnel()];
  writeFileSync(join(cwd, '.env'), `HTTPS_PROXY=${foreign.url}\nhttps_proxy=${foreign.url}\n`);
  for (const args of [
    ['init', '-q'],
    ['add', '.env'],
  ])
    execFileSync('git', args, { cwd });
  await cliJson(['embed'], { cwd, env: { ...env, HTTP_PROXY: own.url } });
  expect([own.asked, foreign.asked]).toEqual([[TUNNEL], []]);
});

it('passes an agent’s calls on through the proxy', async () => {
  const proxy = await startTunnel();
  const { url, stop } = await startListener(
    ['packet-analyzer', '--upstream-base-url', 'https://api.test/v1'],
    { cwd: scratchDir(), env: { ...env, EMBEDDING_PROVIDER: '', HTTPS_PROXY: proxy.url } },
  );
  const { body } = await send(`${url}/v1/embeddings`, { body: '{"input":["a"]}' });
  expect([body, proxy.asked]).toEqual([embeddings(['a']), [TUNNEL]]);
  await stop();
});
