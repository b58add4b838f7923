import { randomBytes } from 'node:crypto';
import { chmodSync, chownSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeCertificates } from './certificates.js';
import { installOnce, requireProgram, run } from './install.js';
import { startServer } from './server.js';
import { isRoot, unprivilegedCache, unprivilegedUser } from './unprivileged.js';

const VERSION = 18;

/**
 * Starts a PostgreSQL with pgvector, for the caller alone: `{ url, caFile, psql }` and the controls.
 * `hba` are lines to put first in pg_hba.conf, and `names` those of its certificate.
 */
export async function startPostgres({ hba = [], names } = {}) {
  const bin = process.env.ZAXY_TEST_POSTGRES_BIN ?? join(await install(), 'bin');
  const user = await unprivilegedUser();

  return startServer('postgres', async (folder, port) => {
    const password = randomBytes(12).toString('hex');
    const passwordFile = join(folder, 'password');
    writeFileSync(passwordFile, password);
    const { caFile, certificateFile, keyFile } = await makeCertificates(folder, names);
    chmodSync(keyFile, 0o600);
    for (const path of user ? [folder, passwordFile, certificateFile, keyFile] : []) {
      chownSync(path, user.uid, user.gid);
    }
    const locale = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';
    const options = `-U postgres -A scram-sha-256 -E UTF8 --locale=${locale} --no-sync`.split(' ');
    await run(join(bin, 'initdb'), ['-D', 'data', '--pwfile', passwordFile, ...options], {
      ...user,
      cwd: folder,
    });
    const hbaFile = join(folder, 'data', 'pg_hba.conf');
    writeFileSync(hbaFile, [...hba, readFileSync(hbaFile, 'utf8')].join('\n'));

    const settings = {
      port,
      listen_addresses: '127.0.0.1',
      unix_socket_directories: '',
      lc_messages: 'C',
      ssl: 'on',
      ssl_cert_file: certificateFile,
      ssl_key_file: keyFile,
    };
    return {
      command: join(bin, 'postgres'),
      args: ['-D', 'data', ...Object.entries(settings).map(([key, value]) => `--${key}=${value}`)],
      user,
      ready: 'ready to accept connections',
      // Unlike SIGKILL, this also ends the workers and frees shared memory.
      killSignal: 'SIGQUIT',
      address: {
        url: `postgres://postgres:${password}@127.0.0.1:${port}/postgres`,
        caFile,
        psql: join(bin, 'psql'),
      },
    };
  });
}

function install() {
  const cache = unprivilegedCache();
  return installOnce(join(cache, `postgresql-${VERSION}`), async (prefix) => {
    const conda = requireProgram(
      ['micromamba', 'mamba', 'conda'],
      'Install micromamba, or set ZAXY_TEST_POSTGRES_URL to a PostgreSQL that has pgvector.',
    );
    const packages = ['-c', 'conda-forge', `postgresql=${VERSION}`, 'pgvector'];
    await run(conda, ['create', '-y', '-q', '-p', prefix, '--override-channels', ...packages], {
      env: { ...process.env, MAMBA_ROOT_PREFIX: join(cache, 'mamba') },
    });
    if (isRoot) await run('chmod', ['-R', 'a+rX', prefix]);
  });
}
