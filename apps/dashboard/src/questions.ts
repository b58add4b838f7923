import type { LogEntry, Session } from '@zaxy/memory';

/** Looking further back for a type that the log lacks would read all of it. */
const RECENT_EVENTS = 5000;
const SAMPLE = 100;
const PER_KIND = 2;

/** Whole, and long enough to name its subject. */
const isOneSentence = (text: string): boolean =>
  /^(?:\S+ ){5,14}\S*[^\s…]$/.test(text) && !/[.?!] /.test(text);

async function factNames(session: Session): Promise<string[]> {
  const { facts } = await session.recentFacts();
  return facts.flatMap(({ current, entity_name: name }) =>
    current && name.includes(' ') ? name : [],
  );
}

/** Most edited first. */
async function editedPaths(session: Session, edits: LogEntry[]): Promise<string[]> {
  const counts = new Map<string, number>();
  for (const { citation } of edits) {
    const { path } = (await session.resolve(citation)).payload;
    // A file outside the project is an agent's own, such as its plan.
    if (typeof path === 'string' && !/^(?:[/~]|\w:|\.\.)/.test(path))
      counts.set(path, (counts.get(path) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1]).map(([path]) => path);
}

/** Questions that this memory has something to say to, be it typed facts or transcripts alone. */
export async function suggestedQuestions(session: Session): Promise<string[]> {
  const afterSeq = Math.max(0, (await session.status()).latest_seq - RECENT_EVENTS);
  const recent = async (type: string, actor?: string): Promise<LogEntry[]> =>
    (await session.log({ type, actor, afterSeq, limit: SAMPLE })).entries.filter(
      (entry) => entry.integrity_ok && !entry.erased,
    );
  const prompts = (await recent('transcript.turn', 'user')).map(({ summary }) => summary);
  const paths = await editedPaths(session, await recent('file.edit.applied'));
  const { lessons } = await session.lessons();
  const kinds = [
    await factNames(session),
    prompts.length > 0 ? ['Where did we stop?'] : [],
    lessons.length > 0 ? ['What are the lessons?'] : [],
    paths.map((path) => `Why did ${path} change?`),
    // A chat has only the user's own words to offer.
    paths.length > 0 ? [] : prompts.filter(isOneSentence),
  ];
  return [...new Set(kinds.flatMap((questions) => [...new Set(questions)].slice(0, PER_KIND)))];
}
