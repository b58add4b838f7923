import { Memory } from '@zaxy/memory';
import { onTestFinished } from 'vitest';
import { startDashboard } from '../src/index.js';

/** The workspace's memory, closed with the test. */
export function openMemory(workspace, { env = {}, readOnly = false } = {}) {
  const settings = { PROJECTION_BACKEND: 'builtin', ...env };
  const memory = new Memory({ cwd: workspace, exactRoot: true, readOnly, settings });
  onTestFinished(() => memory.close());
  return memory;
}

/** A dashboard on loopback, closed with the test. */
export async function serve(workspace, { env, ...options } = {}) {
  const memory = openMemory(workspace, { env, readOnly: true });
  const dashboard = await startDashboard(memory, { host: '127.0.0.1', port: 0, ...options });
  onTestFinished(() => dashboard.close());
  return dashboard;
}
