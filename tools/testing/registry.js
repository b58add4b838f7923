import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, dirname, join } from 'node:path';

/** An npm registry on loopback that offers the packages in a `node_modules` folder. */
export async function startRegistry(modules) {
  const requests = [];
  const server = createServer((request, response) => {
    const [, name, isTarball] = /^\/(.*?)(\.tgz)?$/.exec(decodeURIComponent(request.url));
    requests.push(name);
    const folder = join(modules, name);
    const path = join(folder, 'package.json');
    if (!existsSync(path)) return void response.writeHead(404).end('{}');
    if (isTarball) {
      const args = ['-cz', '--exclude=dist/cache', '-C', dirname(folder), basename(folder)];
      return void response.end(execFileSync('tar', args, { maxBuffer: Infinity }));
    }
    const manifest = JSON.parse(readFileSync(path, 'utf8'));
    const { version } = manifest;
    const versions = { [version]: { ...manifest, dist: { tarball: `${url}/${name}.tgz` } } };
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ name, 'dist-tags': { latest: version }, versions }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url, requests, stop };
}
