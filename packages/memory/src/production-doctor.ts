import { toZaxyError } from '@zaxy/eventloom';
import { accessTokenRisks, databaseRisks, isProduction, type Finding } from '@zaxy/workspace';
import type { Memory } from './memory.js';
import type { Diagnosis } from './health/doctor.js';

type Named = Diagnosis['checks'][number];

async function named(
  name: string,
  whenFine: string,
  find: () => Finding[] | Promise<Finding[]>,
): Promise<Named[]> {
  try {
    const found = await find();
    const findings: Finding[] = found.length > 0 ? found : [{ status: 'ok', message: whenFine }];
    return findings.map((finding) => ({ name, ...finding }));
  } catch (error) {
    const { message, remediation } = toZaxyError(error);
    return [{ name, status: 'error', message, fix: remediation }];
  }
}

const passes = (checks: Named[]): boolean => checks.every(({ status }) => status !== 'error');

function unless(isFine: unknown, finding: Finding): Finding[] {
  return isFine ? [] : [finding];
}

/** The preflight for `ZAXY_ENV=production`, then the usual checks unless a database is unsafe. */
export async function productionDoctor(memory: Memory): Promise<Diagnosis> {
  const { settings } = memory;
  const databases = await named(
    'databases',
    'No database has a default password, and every remote one uses TLS.',
    () => databaseRisks(settings),
  );
  const mayConnect = passes(databases);
  const hasBearer = async (): Promise<boolean> =>
    settings.get('MCP_REMOTE_AUTH_TOKEN') !== undefined ||
    (mayConnect && (await memory.tokens.list()).some(({ revoked_at: at }) => at === null));
  const checks = [
    ...(await named('environment', 'ZAXY_ENV is production.', () =>
      unless(isProduction(settings), {
        status: 'warning',
        message: 'ZAXY_ENV is not production, so unsafe settings are not refused.',
        fix: 'Set ZAXY_ENV=production.',
      }),
    )),
    ...databases,
    ...(await named('tokens', 'Clients and administrators each need a token.', async () => [
      ...accessTokenRisks(settings),
      ...unless(await hasBearer(), {
        status: 'error',
        message: 'MCP_REMOTE_AUTH_TOKEN is not set, and no created token was found.',
        fix: 'Run `zaxy token create`, or set MCP_REMOTE_AUTH_TOKEN.',
      }),
    ])),
    ...(await named('tls', 'A certificate and a key are set for the remote server.', () =>
      unless(settings.get('MCP_TLS_CERT') && settings.get('MCP_TLS_KEY'), {
        status: 'warning',
        message: 'The remote server uses plain HTTP, without TLS.',
        fix: 'Set MCP_TLS_CERT_FILE and MCP_TLS_KEY_FILE, or put it behind a proxy that has TLS.',
      }),
    )),
    ...(mayConnect
      ? await named('log', '', async () => (await (await memory.session()).doctor()).checks)
      : []),
  ];
  return {
    ok: passes(checks),
    session_id: settings.defaultSession(),
    workspace: settings.root,
    checks,
  };
}
