import type { EventDraft } from '@zaxy/eventloom';
import type { SessionContext } from '../context/context.js';
import { recordPersonalRules } from './personal-rules.js';
import { recordOnce } from './record.js';

export async function recordCaptured(
  context: SessionContext,
  drafts: readonly EventDraft[],
): Promise<void> {
  await recordPersonalRules(context, drafts);
  await recordOnce(context, drafts);
}
