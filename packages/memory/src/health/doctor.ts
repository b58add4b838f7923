import { toZaxyError } from '@zaxy/eventloom';
import type { Finding } from '@zaxy/workspace';
import type { SessionContext } from '../context/context.js';
import { captureCheck } from './capture-check.js';
import type { Check } from './check.js';
import { filesCheck } from './files-check.js';
import { privacyCheck, gitBackupCheck } from './git-checks.js';
import { modelsCheck } from './models-check.js';
import { postgresChecks } from './postgres-check.js';
import { settingsCheck } from './settings-check.js';
import { backendCheck, logCheck } from './storage-checks.js';
import { syncChecks } from './sync-check.js';
import { trustCheck } from './trust-check.js';

export interface Diagnosis {
  /** False when any check is an error. */
  ok: boolean;
  session_id: string;
  workspace: string;
  checks: (Finding & { name: string })[];
}

const CHECKS: Check[] = [
  logCheck,
  filesCheck,
  gitBackupCheck,
  privacyCheck,
  trustCheck,
  backendCheck,
  captureCheck,
  modelsCheck,
  settingsCheck,
];

/** `extraChecks` are those that only an app can make. */
export async function doctor(
  context: SessionContext,
  extraChecks: readonly Check[] = [],
): Promise<Diagnosis> {
  const checks: Diagnosis['checks'] = [];
  for (const check of [
    ...CHECKS,
    ...postgresChecks(context),
    ...syncChecks(context),
    ...extraChecks.filter(({ standsIn }) => !standsIn),
  ]) {
    const standIn = extraChecks.find(({ name, standsIn }) => standsIn && name === check.name);
    const running = standIn ? standIn.run(context, check) : check.run(context);
    const finding = await running.catch((error: unknown): Finding => {
      const { message, remediation } = toZaxyError(error);
      return { status: 'error', message, fix: remediation };
    });
    checks.push({ name: check.name, ...finding });
  }
  const ok = checks.every(({ status }) => status !== 'error');
  return { ok, session_id: context.id, workspace: context.services.settings.root, checks };
}
