import { extract } from '@zaxy/projection';
import type { Indexer } from '@zaxy/segments';
import { ANALYSIS_VERSION, termsOfWord, words } from '@zaxy/text';
import { COLUMN_NAMES, columnKey, labelCode, newColumns, ROLE_CODES } from './columns.js';
import { PostingsBuilder, postingsKey } from './postings.js';
import { traitsOfText, traitsOfWord } from './traits.js';

interface Word {
  builders: PostingsBuilder[];
  traits: number;
}

class Vocabulary {
  readonly byTerm = new Map<string, PostingsBuilder>();
  /** Spares each occurrence of a word a look-up for each of its terms. */
  private readonly byWord = new Map<string, Word>();

  /** Returns the number of terms in the text, and its traits. */
  add(text: string, seq: number): [length: number, traits: number] {
    let [length, traits] = [0, traitsOfText(text)];
    for (const word of words(text)) {
      const known = this.byWord.get(word) ?? this.learn(word);
      for (const builder of known.builders) builder.add(seq);
      length += known.builders.length;
      traits |= known.traits;
    }
    return [length, traits];
  }

  private learn(word: string): Word {
    const builders = termsOfWord(word).map((term) => {
      const builder = this.byTerm.get(term) ?? new PostingsBuilder();
      this.byTerm.set(term, builder);
      return builder;
    });
    const known = { builders, traits: traitsOfWord(word) };
    this.byWord.set(word, known);
    return known;
  }
}

/**
 * Writes the passage index: postings and columns, in which a passage's number is its event's.
 * Hand-written because it answers in about 1 ms at 100,000 turns, where SQLite's FTS5 takes 25.
 */
export const passageIndexer: Indexer = {
  version: `2.${ANALYSIS_VERSION}`,
  index(events, map) {
    const first = (map.cursor?.seq ?? 0) + 1;
    const columns = newColumns((events.at(-1)?.seq ?? 0) - first + 1);
    const vocabulary = new Vocabulary();
    for (const event of events) {
      const row = event.seq - first;
      const { passage, from, assertion } = extract(event);
      columns.position[row] = event.position;
      columns.time[row] = from;
      if (!passage) continue;
      columns.role[row] = ROLE_CODES[passage.role];
      // A question may ask for a kind of record, such as a decision or a command.
      const text = assertion ? `${assertion.entity.type} ${passage.text}` : passage.text;
      [columns.length[row], columns.traits[row]] = vocabulary.add(text, event.seq);
      columns.conversation[row] = labelCode(passage.conversation);
      columns.speaker[row] = labelCode(passage.speaker);
    }
    for (const name of COLUMN_NAMES)
      map.append(columnKey(name), new Uint8Array(columns[name].buffer));
    for (const [term, builder] of vocabulary.byTerm)
      map.append(postingsKey(term), builder.finish());
  },
};
