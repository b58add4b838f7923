import { followTranscript, type TranscriptCursor } from '@zaxy/capture';
import { escapesHooks } from '@zaxy/capture/internal';
import { ensureLogFolder, type EventDraft } from '@zaxy/eventloom';
import { indexPathOf, readState, writeState, type Settings } from '@zaxy/workspace';
import { captureOptions } from '../base/capture-options.js';
import { hookCursorPathOf, transcriptSource, type Transcript } from '../base/transcript-source.js';

/**
 * Hands over what a transcript has gained for which its client fires no hook, such as the reason
 * for a refusal. It opens no index, and most turns have nothing of the kind.
 */
export async function readUnhooked(
  settings: Settings,
  { path, workspaceRoot }: Transcript,
  take: (drafts: EventDraft[]) => Promise<void>,
): Promise<void> {
  const statePath = hookCursorPathOf(indexPathOf(settings, settings.defaultSession()), path);
  const previous = readState<{ cursor: TranscriptCursor }>(statePath)?.cursor;
  const options = captureOptions(settings, workspaceRoot);
  for await (const { items, cursor } of followTranscript(
    transcriptSource(path),
    previous,
    options,
  )) {
    const drafts = items.flatMap((item) => (item.kind === 'event' ? item.draft : []));
    if (drafts.some(escapesHooks)) await take(drafts.filter(escapesHooks));
    ensureLogFolder(settings.eventloomPath);
    writeState(statePath, { cursor });
  }
}
