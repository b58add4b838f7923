import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Hook, Recall } from '@zaxy/capture';
import { hooksOf } from '@zaxy/capture/internal';
import { ensureLogFolder, ifPossible, sha256 } from '@zaxy/eventloom';
import { readState, writeState, type Settings } from '@zaxy/workspace';

/** What a hook is to look up. For a client that is briefed at its first prompt, a start leaves a mark. */
export function recallsOf(settings: Settings, hook: Hook, recall: Recall | undefined): Recall[] {
  const asked = recall ? [recall] : [];
  if (!hooksOf(hook.client).dialect.briefsAtPrompt) return asked;
  const name = sha256(hook.conversation ?? '').slice(0, 32);
  const mark = join(settings.eventloomPath, 'runtime', 'unbriefed', name);
  if (recall?.kind === 'start') {
    ensureLogFolder(settings.eventloomPath);
    ifPossible(() => writeState(mark, recall));
    // Where the mark cannot be written, a briefing now is better than none.
    return readState(mark) ? [] : asked;
  }
  if (hook.event !== 'UserPromptSubmit' && hook.event !== 'SessionEnd') return asked;
  const reason = readState<{ reason: string }>(mark)?.reason;
  if (!reason) return asked;
  ifPossible(() => rmSync(mark, { force: true }));
  return hook.event === 'SessionEnd' ? [] : [{ kind: 'start', reason }, ...asked];
}
