import dns from 'node:dns';
import { startProxy } from '@zaxy/tools/proxy';
import { expect, it, onTestFinished, vi } from 'vitest';
import { requestOnce } from './index.js';

async function get(url, settings) {
  const ending = new AbortController();
  const route = { setting: (name) => settings[name], signal: ending.signal };
  try {
    const { body } = await requestOnce(new URL(url), { method: 'GET', headers: {} }, route);
    return await body.text();
  } finally {
    ending.abort();
  }
}

const echo = (request, response) => response.end(request.headers.authorization ?? 'hello');

it.each([
  ({ url }) => ({ HTTP_PROXY: url }),
  ({ url }) => ({ http_proxy: url, HTTP_PROXY: 'ftp://unused' }),
  ({ url }) => ({ http_proxy: '', HTTP_PROXY: url, NO_PROXY: 'other.test' }),
  ({ url }) => ({ HTTP_PROXY: new URL(url).host }),
])('sends plain HTTP through the proxy (case %#)', async (settingsOf) => {
  const proxy = await startProxy(echo);
  expect(await get('http://api.test/v1?a=1', settingsOf(proxy))).toBe('hello');
  expect(proxy.asked).toEqual([{ method: 'GET', url: 'http://api.test/v1?a=1' }]);
});

it('asks for a tunnel to an https address, with the password, and reports a refusal', async () => {
  const proxy = await startProxy(echo);
  const HTTPS_PROXY = proxy.url.replace('//', '//ann:p%40ss@');
  await expect(get('https://api.test/v1', { HTTPS_PROXY })).rejects.toThrow(/Proxy response \(403/);
  expect(proxy.asked).toEqual([
    { method: 'CONNECT', url: 'api.test:443', login: `Basic ${btoa('ann:p@ss')}` },
  ]);
});

it('gives up on a proxy that hangs up', async () => {
  const proxy = await startProxy(echo, (socket) => socket.destroy());
  await expect(get('https://api.test', { HTTPS_PROXY: proxy.url })).rejects.toThrow(/proxy/i);
  expect(proxy.asked).toHaveLength(1);
});

it('goes straight to a host in NO_PROXY, and to this machine', async () => {
  const [proxy, server] = [await startProxy(echo), await startProxy(echo)];
  const lookup = vi.spyOn(dns, 'lookup');
  onTestFinished(() => lookup.mockRestore());
  lookup.mockImplementation((_name, _options, done) =>
    done(null, [{ address: '127.0.0.1', family: 4 }]),
  );
  const named = server.url.replace('127.0.0.1', 'llm.corp.test');
  for (const NO_PROXY of ['other.test, .corp.test', 'corp.test', '*'])
    expect(await get(named, { HTTP_PROXY: proxy.url, NO_PROXY })).toBe('hello');
  expect(await get(server.url, { HTTP_PROXY: proxy.url })).toBe('hello');
  expect(proxy.asked).toEqual([]);
});

it('logs in as the address says', async () => {
  const { url } = await startProxy(echo);
  expect(await get(url.replace('//', '//ann:p%40ss@'), {})).toBe(`Basic ${btoa('ann:p@ss')}`);
});

it('names a setting that it cannot use, without its password', () =>
  expect(get('https://api.test', { HTTPS_PROXY: 'ftp://ann:secret@proxy' })).rejects.toThrow(
    /^HTTPS_PROXY is not an http, https or socks5 address$/,
  ));
