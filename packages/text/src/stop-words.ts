/** English words too common to tell texts apart. "May" is absent: it is also a month. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about above after again against all also am an and any are as at be because been before being
  below between both but by can could did do does doing down during each few for from further had
  has have having he her here hers herself him himself his how i if in into is it its itself just
  me more most my myself no nor not now of off on once only or other our ours ourselves out over own
  same she should so some such than that the their theirs them themselves then there these they this
  those through to too under until up very was we were what when where which while who whom whose
  why will with would you your yours yourself yourselves`.split(/\s+/),
);

/** Chinese question words and particles, which a question holds and its answer does not. */
export const CHINESE_QUESTION_WORDS =
  /为什么|什么时候|什么|怎么样|怎么|如何|哪[个些里儿]?|多少|我们|你们|是不是|请问|[的了吗呢吧是谁]/g;
