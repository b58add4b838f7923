import { countTokens } from '@zaxy/checkout';
import type { SessionContext } from '../context/context.js';
import { nextBriefing } from '../recall/for-hooks.js';
import { activity, type Activity } from './activity.js';
import { beliefs, type Beliefs } from './beliefs.js';
import { conversations, type Conversations } from './conversations.js';
import { fileHistory, files, type FileHistory, type Files } from './files.js';
import type { PageOptions } from './page.js';
import { placeOf, type Place } from './place.js';
import { timeline, type Timeline, type TimelineOptions } from './timeline.js';
import { transcript, type Transcript, type TranscriptOptions } from './transcript.js';

/** A session as a person reads it. None of these calls writes to the log. */
export class Browse {
  constructor(private readonly context: SessionContext) {}

  beliefs(options?: PageOptions): Promise<Beliefs> {
    return beliefs(this.context, options);
  }

  /** What a hook would give a conversation that started now. */
  async briefing(): Promise<{ text: string; tokens: number }> {
    const text = await nextBriefing(this.context);
    return { text, tokens: countTokens(text) };
  }

  activity(options?: PageOptions): Promise<Activity> {
    return activity(this.context, options);
  }

  conversations(options?: PageOptions): Promise<Conversations> {
    return conversations(this.context, options);
  }

  transcript(id: string, options?: TranscriptOptions): Promise<Transcript> {
    return transcript(this.context, id, options);
  }

  placeOf(citation: string): Promise<Place | null> {
    return placeOf(this.context, citation);
  }

  files(options?: PageOptions): Promise<Files> {
    return files(this.context, options);
  }

  fileHistory(path: string, options?: PageOptions): Promise<FileHistory> {
    return fileHistory(this.context, path, options);
  }

  timeline(options?: TimelineOptions): Promise<Timeline> {
    return timeline(this.context, options);
  }
}
