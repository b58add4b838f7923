/** What a question about the whole of a project's memory asks for. */
export type Topic = 'rules' | 'open' | 'decisions' | 'lessons' | 'history' | 'everything';

const wordSet = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

/** Any such question may hold these. A word beyond them names a subject, and is searched for. */
const PLAIN = wordSet(`a about all am an and any anything are as at be been by can could current
  currently did do does for from give has have here how i in is it list me my need now of on or our
  overall please project repo repository codebase right s should show so far some still tell that the
  there these things this to us user users was we were what whats which with would yet you your ve re
  standing main key important general usual usually known made make taken team`);

const TIME = `last past this recent recently lately latest yesterday today ago since earlier previous day
  days week weeks weekend month months year few couple two three four monday tuesday wednesday thursday
  friday saturday sunday january february march april may june july august september october november
  december morning night time`;

/** In order of precedence: the words of which a topic needs one, and those that it allows besides. */
const TOPICS: readonly [Topic, ReadonlySet<string>, ReadonlySet<string>][] = [
  [
    'open',
    wordSet(
      'open left remaining remains outstanding pending unfinished todo todos next tasks goals backlog',
    ),
    wordSet('work items done up dos progress finish finished not'),
  ],
  [
    'rules',
    wordSet(
      'rules conventions preferences prefer prefers habits instructions guidelines standards like likes expect expects ask asks',
    ),
    wordSet('coding working work style follow done often always want wants keep mind'),
  ],
  ['decisions', wordSet('decisions decided decide'), wordSet('stand hold')],
  [
    'lessons',
    wordSet('lessons traps pitfalls gotchas learned learnt commands mistakes'),
    wordSet('work works common recurring watch out avoid'),
  ],
  [
    'history',
    wordSet('did done doing worked working happened changed conversations sessions'),
    wordSet(`work get got up summarise summarize summary ${TIME}`),
  ],
  [
    'everything',
    wordSet(
      'believe know remember overview briefing brief summary summarise summarize catch speed',
    ),
    wordSet('memory up bring everything state'),
  ],
];
const MAX_LENGTH = 120;

/** Undefined for a question that names a subject. */
export function topicOf(question: string): Topic | undefined {
  if (question.length > MAX_LENGTH) return undefined;
  const words = question
    .toLowerCase()
    .split(/[\s\d?!.,'’-]+/)
    .filter(Boolean);
  return TOPICS.find(
    ([topic, needed, allowed]) =>
      words.some((word) => needed.has(word)) &&
      (topic === 'history' || !/\d/.test(question)) &&
      words.every((word) => needed.has(word) || allowed.has(word) || PLAIN.has(word)),
  )?.[0];
}
