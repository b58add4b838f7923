// How people and agents say, in English, that something is so, was wrong, or is so no longer.

export const GIVES_REASON =
  /\b(?:because|cause[sd]?|reason|since|so that|so it|due to|why|fix(?:ed)?|the (?:problem|issue|bug) (?:is|was)|to avoid|otherwise|which (?:means|meant))\b/i;

export const TELLS_CHANGE =
  /\b(?:revert\w*|instead|no longer|removed?|deleted|dropp?(?:ed)?|replaced?|switch(?:ed)?|wrong|actually|now|turn(?:s|ed) out|you're right|undo|rather than)\b/i;

/** One word of each phrase that takes something back. The index notes which passages hold one. */
export const REVERSING_WORD =
  /^(?:revert(?:s|ed|ing)?|undo|undid|undone|roll(?:ed)?|rollback|backed|wrong|mistaken?|incorrect|correction|retract|misread|misspoke|misunderstood|corrected|bad|longer|anymore|instead|(?:remov|replac|delet|renam|mov|chang|migrat)ed|remove|replace|switch(?:ed)?|drop(?:ped)?|ripped|abandoned|scrapped)$/i;

export const DISCARDING_COMMAND =
  /\bgit (?:revert|restore(?! --staged)|reset --hard|checkout (?:(?:\S+ )?--|\.))(?: |$)/;

/** At the start of a prompt: the user takes back what was just done. */
export const ASKS_TO_REVERT =
  /(?<!\b(?:don['’]?t|do not|not|never|to|should|could|an?|the|(?:if|does|did|will|would|how (?:do|can)) \w+) )\b(?:revert(?:ed)?|(?:undo|undid)(?= (?:that|this|it|those|these|the|your|all|everything|what)\b|\W*$)|roll(?:ed)? (?:\w+ )?back|(?:back|take|rip) (?:it|that|this) out|(?:put|change|switch) (?:it|that|this) back|(?:go|switch) back to|scrap (?:it|that|this))\b|\b(?:want|need|like|have) (?:you )?to (?:revert|undo)\b/i;

/** At the start of a prompt: an objection, unless the reply before it asked something. */
export const DECLINES =
  /^\W*(?:no+(?:pe)?|nah|nein|non|nee|нет)(?![\w-])(?!\W*(?:need|problem|worries|rush|thanks?|that(?:['’]s| is) (?:all|it|fine)))/i;

/** At the start of a prompt: the user does not accept the reply before it. */
export const OBJECTS =
  /^\W*(?:ugh\b|wrong\b|stop\b|wait\b|hold on|not (?:that|this|quite|really|like|what)\b|(?:please )?(?:don'?t|do not) (?!forget|worry|revert|undo))|\b(?:that|this|it)(?:['’]?s| is| was| looks) (?:not (?:right|correct|true|what|it|working)|wrong|incorrect|worse|broken)\b|\b(?:does|did|is)(?:n['’]?t| not) (?:work|help|fix)|\bstill (?:fail|broken|not|get|see|happen|does ?n|the same|crash)|\bI (?:don['’]?t|do not|didn['’]?t) (?:like|want|agree|ask)|\byou(?:['’]re| are) wrong|\bI disagree|\bI(?:['’]d| would) (?:rather|prefer)/i;

/** The assistant takes back what it said. */
export const RETRACTS =
  /\bI (?:was (?:wrong|mistaken|incorrect)|made a mistake|misread|misspoke|misunderstood|retract|take (?:that|it) back|stand corrected)|\bmy (?:mistake|bad|(?:earlier|previous|last|first) (?:\w+ ){1,2}(?:was|is) (?:wrong|incorrect|mistaken))|\b(?:that|this) was (?:wrong|incorrect|a mistake)|(?:^|\. |\*)correction[:,*]|\bI need to correct/i;

/** At the start of a reply: it took back the work before it. */
export const REVERTED =
  /(?:^|[.!:,—] |\bI(?:['’]ve| have)? )(?:reverted|reverting|undid|rolled (?:\w+ )?back|backed (?:\w+ )?out)\b/i;

/** What comes just after these words was taken back. */
export const TAKES_BACK =
  /(?<!\b(?:to|not|don't|can|could|would|should|will) )\b(?:revert(?:s|ed|ing)?|undo|undid|roll(?:ed)? back|backed out|git restore(?! --staged)|git checkout (?:\S+ )?--(?= ))(?!\w)/gi;

/** What comes just after these words was given up. */
export const GIVES_UP =
  /\b(?:no longer|instead of|(?:removed|replaced|dropped|deleted|renamed|abandoned|scrapped|ripped out)(?! (?:with|by|to|from|in)\b)|(?:switch|mov|chang|migrat)ed (?:\S+ ){0,3}?(?:away )?(?:from|off))\b/gi;

/** The same, as the user or a commit's subject puts it. */
export const ORDERS_AWAY =
  /\b(?:remove|replace|drop|delete|rename|stop using|get rid of|(?:switch|move) (?:\S+ ){0,3}?(?:away )?from)\b/gi;

/** What comes just before these words was taken back or given up. */
export const GIVEN_UP =
  /\b(?:(?:is|are|was|were|has been|have been) (?:now )?(?:reverted|rolled back|no longer|removed|replaced|dropped|deleted|renamed|abandoned|scrapped)|any ?more)\b/gi;

export const TELLS_OF_ERROR =
  /(?:error|exception)\b|\b(?:fail(?:s|ed|ing)?|fatal|panic|cannot|could not|unable to|not found|denied|refused|undefined|timed out)\b/i;

/** What to do about an error, or what was done. */
export const GIVES_REMEDY =
  /\b(?:because|caused?|due to|(?<!not |n't )(?:fix(?:ed|es)?|(?:re)?solved)|workaround|instead|needs?|missing|added|changed|removed|replaced|updated|pass(?:es|ing)|use|run|set|install|restart)\b/i;

/** At the start of a reply: it does not hold the answer. */
export const LACKS_ANSWER =
  /^(?:let me|I(?:['’]ll| will))\b[^.]*\.?$|\bI (?:do not|don['’]t|can(?:not|['’]t)|could(?: not|n['’]t)) (?:know|find|tell|have|see|recall)\b|\bno (?:record|memory|information) (?:of|about|on)\b/i;

/** A sentence that asks for information, with or without a question mark. */
export const INQUIRES =
  /[?？]\W*$|^\W*(?:please )?(?:(?:remind|tell|show) me|explain|find out|I (?:need|want|would like) to know|I (?:wonder|forg[eo]t)|what(?! we| I)|which|who|where|why|how)\b/i;

export const SENTENCE_BREAK = /(?<=[.!?])\s+|(?<=[。！？])|\n+/;
