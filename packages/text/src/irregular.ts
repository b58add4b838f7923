/**
 * Forms that no suffix rule leads back to their word, which comes first in each group. A question
 * says "did you buy" and its answer "bought". Forms that are also other words ("left") are absent.
 */
const GROUPS = `become became, begin began begun, bend bent, bite bitten, blow blew blown,
  break broke broken, bring brought, build built, burn burnt, buy bought, catch caught,
  choose chose chosen, come came, deal dealt, dig dug, draw drew drawn, dream dreamt,
  drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt,
  fight fought, find found, fly flew flown flies, forget forgot forgotten, freeze froze frozen,
  get got gotten, give gave given, go went gone goes, grow grew grown, hang hung, hear heard,
  hide hid hidden, hold held, keep kept, know knew known, lead led, learn learnt, lend lent,
  lose lost, make made, mean meant, meet met, override overrode overridden,
  overwrite overwrote overwritten, pay paid, rebuild rebuilt, rerun reran,
  rewrite rewrote rewritten, ride rode ridden, run ran, say said, see saw seen, seek sought,
  sell sold, send sent, shake shook shaken, shoot shot, show shown, sing sang sung, sit sat,
  sleep slept, speak spoke spoken, spend spent, stand stood, steal stole stolen, stick stuck,
  swim swam swum, take took taken, teach taught, tear tore torn, tell told, think thought,
  throw threw thrown, understand understood, wake woke woken, wear wore worn, win won,
  write wrote written, add added adding, die died dying, child children, foot feet, man men,
  mouse mice, person people, tooth teeth, woman women, wife wives, knife knives, shelf shelves,
  index indices, matrix matrices, analysis analyses, status statuses, alias aliases, bus buses,
  color colour colours, favorite favourite favourites fav fave, behavior behaviour behaviours,
  theater theatre, center centre, license licence, catalog catalogue`;

export const BASE_FORMS: ReadonlyMap<string, string> = new Map(
  GROUPS.split(/,\s+/).flatMap((group) => {
    const [base = '', ...forms] = group.split(' ');
    return forms.map((form) => [form, base] as const);
  }),
);
