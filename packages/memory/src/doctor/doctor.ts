import { toZaxyError } from '@zaxy/eventloom';
import type { SessionContext } from '../context.js';
import { captureCheck } from './capture.js';
import { privacyCheck, secondNameCheck } from './git.js';
import { modelsCheck } from './models.js';
import { backendCheck, logCheck } from './storage.js';

export interface Finding {
  status: 'ok' | 'warning' | 'error';
  message: string;
  /** What to do about a warning or an error. */
  fix?: string;
}

export interface Check {
  name: string;
  run(context: SessionContext): Promise<Finding>;
}

export interface Diagnosis {
  /** False when any check is an error. */
  ok: boolean;
  session_id: string;
  workspace: string;
  checks: (Finding & { name: string })[];
}

const CHECKS: Check[] = [
  logCheck,
  secondNameCheck,
  privacyCheck,
  backendCheck,
  captureCheck,
  modelsCheck,
];

/** `extraChecks` are those that only an app can make. */
export async function doctor(
  context: SessionContext,
  extraChecks: readonly Check[] = [],
): Promise<Diagnosis> {
  const checks: Diagnosis['checks'] = [];
  for (const check of [...CHECKS, ...extraChecks]) {
    const finding = await check.run(context).catch((error: unknown): Finding => {
      const { message, remediation } = toZaxyError(error);
      return { status: 'error', message, fix: remediation };
    });
    checks.push({ name: check.name, ...finding });
  }
  const ok = checks.every(({ status }) => status !== 'error');
  return { ok, session_id: context.id, workspace: context.services.settings.root, checks };
}
