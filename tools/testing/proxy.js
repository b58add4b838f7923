import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

const refuseTunnel = (socket) => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');

/** An HTTP proxy that notes what it is asked for, and answers in the place of any host. */
export async function startProxy(answer, tunnel = refuseTunnel) {
  const asked = [];
  const note = ({ method, url, headers }) =>
    asked.push({ method, url, login: headers['proxy-authorization'] });
  const server = createServer(answer)
    .on('request', note)
    .on('connect', (request, socket) => {
      note(request);
      tunnel(socket.on('error', () => {}));
    });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, asked };
}
