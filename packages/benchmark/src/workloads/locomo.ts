import { z } from 'zod';
import { idOfTurn, type ChatTurn, type History, type Question } from '../model.js';
import { readRecords, textOrNumber } from './records.js';

const Turn = z.object({
  speaker: z.string(),
  dia_id: z.string(),
  text: z.string(),
  blip_caption: z.string().nullish(),
});
const Sample = z.object({
  sample_id: z.string(),
  conversation: z.record(z.string(), z.union([z.string(), z.array(Turn)])),
  qa: z.array(
    z.object({
      question: z.string(),
      answer: textOrNumber.optional(),
      evidence: z.array(z.string()),
      category: z.number(),
    }),
  ),
});
type Sample = z.infer<typeof Sample>;

/** Categories 1 to 4. The fifth holds trick questions, whose evidence answers something else. */
const TYPES = ['multi-hop', 'temporal', 'open-domain', 'single-hop'];

/** Evidence is written untidily, as in "D8:6; D9:17" and "D30:05". */
function turnsNamed(text: string): string[] {
  return Array.from(text.matchAll(/D(\d+):(\d+)/g), ([, n, m]) => `${Number(n)}:${Number(m)}`);
}

function turnsOf({ sample_id: sample, conversation: fields }: Sample): Map<string, ChatTurn> {
  const turns = new Map<string, ChatTurn>();
  for (const [name, session] of Object.entries(fields)) {
    const date = fields[`${name}_date_time`];
    if (typeof session === 'string') continue;
    session.forEach(({ speaker, dia_id: id, text, blip_caption: caption }, index) => {
      turns.set(turnsNamed(id)[0] ?? id, {
        role: 'user',
        speaker,
        content: caption ? `${text} [photo: ${caption}]` : text,
        conversation: `${sample}-${name}`,
        turn_index: index,
        timestamp: typeof date === 'string' ? date.replace(/^(.*) on (.*)$/, '$2 $1') : undefined,
      });
    });
  }
  return turns;
}

export async function* locomo(path: string): AsyncIterable<History> {
  for await (const sample of readRecords(path, Sample, "LoCoMo's locomo10.json")) {
    const named = turnsOf(sample);
    const turns = [...named.values()];
    const now = turns.at(-1)?.timestamp;
    const questions = sample.qa.flatMap((qa, index): Question[] => {
      const type = TYPES[qa.category - 1];
      const gold = new Set(qa.evidence.flatMap(turnsNamed).flatMap((id) => named.get(id) ?? []));
      if (!type || gold.size === 0) return [];
      const evidence = [...gold].map((turn) => [idOfTurn(turn)]);
      const id = `${sample.sample_id}-${index}`;
      return [
        { id, type, text: qa.question, now, kind: 'answerable', answer: qa.answer, evidence },
      ];
    });
    yield { content: { turns }, questions };
  }
}
