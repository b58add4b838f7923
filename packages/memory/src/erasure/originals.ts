import { tryParseCitation, type LogEvent, type PayloadPath } from '@zaxy/eventloom';
import { extract, nameKey, textField, type Ledger } from '@zaxy/projection';
import { quotesOf } from '@zaxy/projection/internal';
import { passagesWithTerm } from '@zaxy/retrieval';
import { textTerms } from '@zaxy/text';
import { fieldSet, textsOf, type PayloadText } from '../history/payload-text.js';
import { comparable } from '../history/text-match.js';
import type { Targets } from './targets.js';

/** Fields that name another fact. */
const REFERENCES = fieldSet('supersedes entity_name goalTitle goal taskId task_id task');
/** Fields that say where an event came from, or of what kind it is. */
const LABELS = fieldSet(`source conversation record_id call_id git_branch git_commit session_id
  workspace file_hashes entity_type replaces_records scripted_by lesson_id`);
/** Unrelated events repeat these word for word. */
const RECURRING = fieldSet('command file files path');
/** What bookkeeping says about a memory, in anyone's words. */
const ASIDES = fieldSet(`query reason evidence summary current_task result_summary
  arguments_redacted entity_name purpose outcome`);

/** A shorter text may well recur by chance, so its other places are reported and not blanked. */
const QUOTE_LENGTH = 24;
const REPORTED_LENGTH = 8;

const isEdgeEnd = ({ type }: LogEvent, { path }: PayloadText): boolean =>
  type.startsWith('inference.edge.') && /^(?:source|target),name$/.test(path.join());

/** Whether a memory says the same without this field. */
export function isIncidental([field]: PayloadPath): boolean {
  return REFERENCES.has(String(field)) || LABELS.has(String(field));
}

interface Quotable {
  event: LogEvent;
  field: string;
  text: string;
}

/** A hook and a transcript may each have delivered one turn, and two importers one record. */
function isTwin({ payload: a }: LogEvent, { payload: b }: LogEvent): boolean {
  const isSameRecord = a.record_id !== undefined && a.record_id === b.record_id;
  return a.conversation === b.conversation && (a.provisional !== b.provisional || isSameRecord);
}

/** The events that go whole, and the ways in which other events repeat them. */
export class Originals {
  private readonly names = new Set<string>();
  private readonly terms = new Set<string>();
  private readonly quotables: Quotable[] = [];
  private readonly verdicts = new Map<string, boolean>();

  constructor(
    private readonly ledger: Ledger,
    private readonly targets: Targets,
  ) {}

  /** With `quotable`, its sentences are looked for in other events too. */
  add(event: LogEvent, quotable = false): void {
    const { assertion, passage } = extract(event);
    if (assertion) this.names.add(nameKey(assertion.entity.name));
    const content = textsOf(event.payload).filter(
      (each) => isEdgeEnd(event, each) || !LABELS.has(each.field),
    );
    for (const { field, text } of content) {
      for (const term of textTerms(text)) this.terms.add(term);
      const folded = quotable && passage ? comparable(text).trim() : '';
      if (folded.length >= REPORTED_LENGTH && !isIncidental([field]) && !RECURRING.has(field))
        this.quotables.push({ event, field, text: folded });
    }
  }

  /**
   * Where an event quotes an original. What was said earlier, or said again on its own, is a
   * memory in its own right, and so is `kept`.
   */
  quotesIn(event: LogEvent): { paths: PayloadPath[]; kept: boolean } {
    const found = { paths: [] as PayloadPath[], kept: false };
    if (this.quotables.length === 0) return found;
    for (const { path, field, text } of textsOf(event.payload)) {
      const folded = comparable(text).trim();
      for (const { event: original, ...quote } of this.quotables) {
        if (!folded.includes(quote.text)) continue;
        const restates =
          event.type === original.type && field === quote.field && folded === quote.text;
        const quotes =
          !restates &&
          event.seq > original.seq &&
          quote.text.length >= QUOTE_LENGTH &&
          extract(original).passage?.role !== 'tool';
        if (restates && isTwin(event, original)) found.paths.push([]);
        else if (quotes) found.paths.push(path);
        else found.kept = true;
      }
    }
    return found;
  }

  /** Where an event names an original, or comments on one that it cites. */
  referencesIn(event: LogEvent): PayloadPath[] {
    const cited = tryParseCitation(textField(event.payload, 'citation') ?? '');
    const name = textField(event.payload, 'entity_name');
    const isAbout = cited ? this.targets.takesWhole(cited.seq) : name && this.isGoneName(name);
    const quoted = (quotesOf(event.payload) ?? [])
      .filter(({ citation }) => this.targets.takesWhole(tryParseCitation(citation)?.seq ?? 0))
      .map(({ text }) => text);
    return textsOf(event.payload)
      .filter((each) => {
        // A rule in the very words of its quote goes with them.
        if (quoted.includes(each.text)) return true;
        if (isAbout && ASIDES.has(each.field) && !extract(event).passage) return true;
        return (REFERENCES.has(each.field) || isEdgeEnd(event, each)) && this.isGoneName(each.text);
      })
      .map(({ path }) => path);
  }

  /** The remarks of an event that share words with an original, which `betrays` then judges. */
  asidesIn(event: LogEvent): PayloadText[] {
    const isRetraction = event.type === 'inference.edge.retracted';
    return textsOf(event.payload).filter((each) => {
      const isAside =
        each.field === 'supersedes' ||
        (isRetraction && isEdgeEnd(event, each)) ||
        (ASIDES.has(each.field) && !extract(event).passage);
      return isAside && [...textTerms(each.text)].some((term) => this.terms.has(term));
    });
  }

  /** Whether a remark is a stretch of an original, or has a word of one that no other memory has. */
  betrays(text: string): boolean {
    // A logged query is cut short with an ellipsis, which folding spells as three stops.
    const folded = comparable(text)
      .replace(/\.{3}$/, '')
      .trim();
    if (folded.length >= QUOTE_LENGTH && this.quotables.some((each) => each.text.includes(folded)))
      return true;
    const isGone = (term: string): boolean =>
      this.verdict(`term ${term}`, () =>
        passagesWithTerm(this.ledger, term).every((seq) => this.targets.has(seq)),
      );
    return [...textTerms(text)].some((term) => this.terms.has(term) && isGone(term));
  }

  /** A name stays as long as one version of its fact does. */
  private isGoneName(name: string): boolean {
    const key = nameKey(name);
    const isGone = (): boolean =>
      this.ledger.versionsByKey(key).every(({ seq }) => this.targets.takesWhole(seq));
    return this.names.has(key) && this.verdict(`name ${key}`, isGone);
  }

  private verdict(key: string, decide: () => boolean): boolean {
    const verdict = this.verdicts.get(key) ?? decide();
    this.verdicts.set(key, verdict);
    return verdict;
  }
}
