import { maskSecrets, type EventDraft } from '@zaxy/eventloom';
import { PAIRING_EVENT, spokenText } from '@zaxy/projection';

/** A turn's or a rule's words as the log would store them. */
export function storedText(draft: EventDraft): string | undefined {
  const text = spokenText(draft);
  return text && maskSecrets(text.toWellFormed());
}

/** `seqs` are the stored turns, and `keys` those of the transcript's records that are left out. */
export function pairingDraft(seqs: number[], keys: string[]): EventDraft {
  return { type: PAIRING_EVENT, actor: 'zaxy-hook', payload: { seqs, record_keys: keys } };
}
