import { sha256, type EventDraft } from '@zaxy/eventloom';
import { draftOf } from '../events/origin.js';
import { cleanText } from '../text/clean.js';
import { headOf } from '../text/cut.js';

export interface OtherFact {
  text: string;
  /** Its id in the other tool, which its later wordings share. */
  key?: string;
  /** The thing that it is about. With `relation` and `object`, it is an edge. */
  subject?: string;
  relation?: string;
  object?: string;
  /** Whom it is about. */
  user?: string;
  observed_at?: string;
  expires_at?: string;
}

const TEXT_LENGTH = 30_000;
const NAME_LENGTH = 400;

const nameOf = (name: string | undefined): string | undefined =>
  name && (headOf(cleanText(name).trim(), NAME_LENGTH) || undefined);

/** What another memory tool held. A model wrote it, so it is a fact and never a rule. */
export function factDrafts(source: string, fact: OtherFact): EventDraft[] {
  const text = headOf(cleanText(fact.text).trim(), TEXT_LENGTH);
  if (!text) return [];
  const { observed_at, expires_at } = fact;
  const key = nameOf(fact.key);
  const identity = JSON.stringify([key, text]);
  const fields = {
    text,
    key,
    subject: nameOf(fact.subject),
    relation: nameOf(fact.relation),
    object: nameOf(fact.object),
    user: nameOf(fact.user),
    expires_at,
    record_id: `${source}:${sha256(identity).slice(0, 32)}`,
  };
  return [draftOf('fact.imported', source, { source, observed_at }, fields)];
}

export function relationDrafts(
  source: string,
  [subject, relation, object]: readonly (string | undefined)[],
): EventDraft[] | undefined {
  if (!subject || !relation || !object) return undefined;
  const text = `${subject} ${relation.replaceAll('_', ' ')} ${object}`;
  return factDrafts(source, { text, subject, relation, object });
}
