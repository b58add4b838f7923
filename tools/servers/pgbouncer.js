import { chownSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram, installOnce, requireProgram, run } from './install.js';
import { startServer } from './server.js';
import { isRoot, unprivilegedCache, unprivilegedUser } from './unprivileged.js';

/**
 * Returns the controls, and `url`, which reaches the same database. Clients get no TLS, and share
 * `poolSize` connections to each database.
 */
export async function startPgBouncer(target, { poolSize = 1 } = {}) {
  const command = findProgram(['pgbouncer']);
  const program = command ? { command } : await install();
  const user = await unprivilegedUser();
  const url = new URL(target);

  return startServer('pgbouncer', (folder, port) => {
    const settings = {
      listen_addr: '127.0.0.1',
      listen_port: port,
      unix_socket_dir: '',
      auth_type: 'scram-sha-256',
      auth_file: 'users',
      pool_mode: 'transaction',
      default_pool_size: poolSize,
      // Consecutive transactions of one client then land on different connections.
      server_round_robin: 1,
    };
    const lines = [
      '[databases]',
      `* = host=${url.hostname} port=${url.port || 5432}`,
      '[pgbouncer]',
      ...Object.entries(settings).map(([name, value]) => `${name} = ${value}`),
    ];
    writeFileSync(join(folder, 'pgbouncer.ini'), `${lines.join('\n')}\n`);
    const login = [url.username, url.password].map((part) => `"${decodeURIComponent(part)}"`);
    writeFileSync(join(folder, 'users'), `${login.join(' ')}\n`);
    for (const name of user ? ['', 'pgbouncer.ini', 'users'] : [])
      chownSync(join(folder, name), user.uid, user.gid);
    url.host = `127.0.0.1:${port}`;
    return {
      ...program,
      args: ['pgbouncer.ini'],
      user,
      ready: 'process up',
      killSignal: 'SIGKILL',
      address: { url: url.href },
    };
  });
}

/** Unpacks the system's package and those it lacks for it. Installing takes root, and starts a service. */
async function install() {
  const prefix = await installOnce(join(unprivilegedCache(), 'pgbouncer'), async (folder) => {
    const apt = requireProgram(
      ['apt-get'],
      'Put PgBouncer on PATH, as with brew install pgbouncer.',
    );
    const state = join(folder, 'apt');
    const [lists, archives] = [join(state, 'lists'), join(state, 'archives')];
    for (const each of [lists, archives]) mkdirSync(join(each, 'partial'), { recursive: true });
    const options = [`Dir::State::Lists=${lists}`, `Dir::Cache=${state}`, 'Debug::NoLocking=1'];
    const own = ['-qy', ...options.flatMap((option) => ['-o', option])];
    await run(apt, [...own, 'update']);
    const wanted = ['--download-only', '--reinstall', '--no-install-recommends', 'pgbouncer'];
    await run(apt, [...own, 'install', ...wanted]);
    for (const name of readdirSync(archives).filter((each) => each.endsWith('.deb')))
      await run('dpkg-deb', ['-x', join(archives, name), folder]);
    rmSync(state, { recursive: true });
    if (isRoot) await run('chmod', ['-R', 'a+rX', folder]);
  });
  const libraries = readdirSync(prefix, { recursive: true })
    .filter((path) => /lib\/[^/]*-linux-[^/]*$/.test(path))
    .map((path) => join(prefix, path));
  const env = { LD_LIBRARY_PATH: libraries.join(':') };
  return { command: join(prefix, 'usr/sbin/pgbouncer'), env };
}
