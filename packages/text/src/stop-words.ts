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

/** Words with which a question is put, and which its answer seldom repeats. */
export const FRAME_WORDS: ReadonlySet<string> = new Set(
  `many much long often thing remind remember recall mention
  previous previously earlier earliest latest lately discuss talk tell say ask
  wonder please think know ago currently recent recently current last first past ever still since happen
  different specific particular related exactly approximate likely might usually
  day week month year get go take make use want need try look one back follow provide give
  quite idea choose pick decide
  anything something everything nothing anyone someone everyone another every either else
  along among around across within without upon via per whether although though even yet however
  actually really already always never anymore instead rather enough cannot must shall let us like come put see way
  我们 现在 目前 当前 之前 上次 使用 选择 决定 时候 应该 需要 可以
  一般 通常 用 在 有 做 要 会 能 去 来 给 把 被 对 从 到 和 与 及 或 也 都 就 还 又 再 很 最 这 那 个 些 种 我 你 他 她 它 们 里 上 下 中 时 后 前 为
  以 选 该 得 地 着 过 几 多 久 叫 说`.split(/\s+/),
);

/** These put the question in a phrase, and name a subject alone: "What type of…", "the return type". */
export const FRAME_PHRASES =
  /\b(?:(?:kind|type|sort|number|amount)s? of|in total|total (?:number|amount) of|a bit|help me|(?:to|you) confirm|(?:many|much|what|last|first) times?|(?:our|previous|last|earlier) (?:chat|conversation))\b/gi;

/** Chinese question words and particles, which a question holds and its answer does not. */
export const CHINESE_QUESTION_WORDS =
  /为什么|什么时候|什么|怎么样|怎么|如何|哪[个些里儿]?|多少|我们|你们|是不是|请问|[的了吗呢吧是谁]/g;
