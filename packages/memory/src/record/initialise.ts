import type { SessionContext } from '../context/context.js';

/** Records the workspace's genesis, once, and a heartbeat. Returns whether it is new. */
export async function initialise(context: SessionContext): Promise<boolean> {
  const { root } = context.services.settings;
  const isNew = await context.read((ledger) => !ledger.latest('session.genesis'));
  await context.write([
    ...(isNew
      ? [{ type: 'session.genesis', actor: 'zaxy', payload: { root, session_id: context.id } }]
      : []),
    {
      type: 'hook.heartbeat',
      actor: 'zaxy-hook',
      payload: { trigger: 'heartbeat', source: 'zaxy-init', workspace: root },
    },
  ]);
  return isNew;
}
