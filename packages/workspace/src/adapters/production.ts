import { isLocalHost, toZaxyError, ZaxyError, type Risk } from '@zaxy/eventloom';
import type { StoreDeclaration } from '@zaxy/projection';
import type { Settings } from '../settings/settings.js';
import { loadIfInstalled } from '../util/optional-packages.js';
import { DATABASE_LOG_PACKAGE, requireDeclaration, serverPackageOf } from './packages.js';
import { accessTokenRisks, isDefaultPassword } from './token-risks.js';

export function isProduction(settings: Settings): boolean {
  return /^prod(?:uction)?$/i.test(settings.get('ZAXY_ENV') ?? '');
}

function databasePackages({ get }: Settings): string[] {
  const log = get('EVENTLOOM_URL') && DATABASE_LOG_PACKAGE;
  return [log, serverPackageOf(get('PROJECTION_BACKEND'))].filter((name) => name !== undefined);
}

/** A package that did not load connects to nothing. */
function risksOf(settings: Settings, name: string, declared: StoreDeclaration | undefined): Risk[] {
  if (!declared) return [];
  settings.declare(declared.settings);
  if (declared.risks)
    return [...declared.risks({ setting: settings.get, isDefaultPassword, isLocalHost })];
  const message = `${name} does not say which settings are unsafe, so they were not checked.`;
  const fix = `Update it: npm i ${name}@latest`;
  // Zaxy once checked its own older packages itself. Refusing them would stop a working server.
  if (name.startsWith('@zaxy/') && isProduction(settings)) settings.warnOnce(`${message} ${fix}`);
  return [{ status: 'warning', message, fix }];
}

/** Of the databases in use, or of those of the packages named. */
export async function databaseRisks(
  settings: Settings,
  packages = databasePackages(settings),
): Promise<Risk[]> {
  const risks: Risk[] = [];
  for (const name of packages) {
    const declared = await loadIfInstalled<StoreDeclaration>(name).catch((error: unknown) => {
      const { message, remediation: fix } = toZaxyError(error);
      risks.push({ status: 'warning', message, fix });
      return undefined;
    });
    risks.push(...risksOf(settings, name, declared));
  }
  return risks;
}

function refuse(risks: Risk[]): void {
  const errors = risks.filter(({ status }) => status === 'error');
  if (errors.length === 0) return;
  throw new ZaxyError(
    'invalid_settings',
    `Refused in production: ${errors.map(({ message }) => message).join(' ')}`,
    { remediation: `${errors.map(({ fix }) => fix).join(' ')} See \`zaxy doctor --production\`.` },
  );
}

/** Comes before any log or store is opened. */
export async function assertSafeDatabases(settings: Settings, packages?: string[]): Promise<void> {
  if (isProduction(settings)) refuse(await databaseRisks(settings, packages));
}

/** Comes before an MCP server starts. */
export function assertSafeToServe(settings: Settings): void {
  if (!isProduction(settings)) return;
  const databases = databasePackages(settings).flatMap((name) =>
    risksOf(settings, name, requireDeclaration(name)),
  );
  refuse([...databases, ...accessTokenRisks(settings)]);
}
