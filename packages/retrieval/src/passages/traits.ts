/** What kind of thing a passage says, whatever it is about. */
export const TRAITS = { asks: 1, tellsTime: 4 } as const;

const TELLS_TIME =
  /^(?:yesterday|today|tonight|tomorrow|ago|recently|since|week|weekend|month|year|(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|june|july|august|september|october|november|december|20\d\d)$/i;

export function traitsOfWord(word: string): number {
  return TELLS_TIME.test(word) ? TRAITS.tellsTime : 0;
}

export function traitsOfText(text: string): number {
  return text.includes('?') || text.includes('？') ? TRAITS.asks : 0;
}
