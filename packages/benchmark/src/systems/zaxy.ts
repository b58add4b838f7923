import type { Session } from '@zaxy/memory';
import { PROMPT_TOKENS, RANKED_HITS, type System } from '../model.js';
import { timed } from './timed.js';

export interface AskOptions {
  /** Ranking signals to leave out. */
  withoutSignals?: readonly string[];
  onNotice?: (message: string) => void;
}

/** Asks as an agent would: a query for the ranking, and a checkout, which is what is timed. */
export function zaxy(session: Session, { withoutSignals, onNotice }: AskOptions): System {
  return async ({ text, now, asOf, kind }) => {
    const options = { now, asOf, withoutSignals };
    const ranking =
      kind === 'answerable' ? await session.query(text, { ...options, limit: RANKED_HITS }) : null;
    const { result, ...times } = await timed(() =>
      session.checkout(text, { ...options, maxTokens: PROMPT_TOKENS, detail: true }),
    );
    for (const warning of result.warnings) onNotice?.(warning);
    const standing = (result.working_set?.items ?? []).map(({ citation, summary }) => ({
      citation,
      content: summary,
    }));
    return {
      hits: ranking?.items ?? [],
      prompt: result.prompt,
      shown: [...(result.evidence ?? []), ...standing],
      answers: result.quality.answerability === 'answer_from_memory',
      ...times,
    };
  };
}
