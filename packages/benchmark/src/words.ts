const FILLERS = new Set(['a', 'an', 'at', 'in', 'of', 'on', 'the', 'to']);

export function plainWords(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Whether every word of the answer, less a few fillers, is somewhere in the text. */
export function holdsAnswer(text: string, answer: string): boolean {
  const present = new Set(plainWords(text));
  return plainWords(answer).every((word) => FILLERS.has(word) || present.has(word));
}
