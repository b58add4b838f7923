import type { EventDraft } from '@zaxy/eventloom';
import { draftOf, nativeId, type Origin } from '../events/origin.js';
import type { HookContext } from './contract.js';

export function hookOrigin(
  source: string,
  conversation: string | undefined,
  { observedAt, gitBranch, gitCommit }: HookContext,
): Origin {
  return {
    source,
    conversation,
    observed_at: observedAt,
    git_branch: gitBranch,
    git_commit: gitCommit,
  };
}

export const LIFECYCLE_EVENTS = {
  'session-start': 'hook.session_started',
  resume: 'hook.resumed',
  stop: 'hook.stop',
  precompact: 'hook.precompact',
  checkpoint: 'hook.checkpoint',
  heartbeat: 'hook.heartbeat',
  'session-end': 'session.ended',
};

export type LifecycleTrigger = keyof typeof LIFECYCLE_EVENTS;

export function lifecycleDraft(
  trigger: LifecycleTrigger,
  origin: Origin,
  context: HookContext,
  fields: Record<string, unknown>,
): EventDraft {
  return draftOf(LIFECYCLE_EVENTS[trigger], 'zaxy-hook', origin, {
    trigger,
    workspace: context.workspaceRoot,
    ...fields,
    status: trigger === 'session-end' ? 'ended' : undefined,
    record_id: nativeId(origin, `${context.invocationId}#${trigger}`),
  });
}
