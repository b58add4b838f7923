import type { Paragraph } from '@zaxy/retrieval';

/** Markup and ceremony that cost tokens and tell an agent nothing, each with what stands for it. */
const NOISE: [RegExp, string][] = [
  [/^[ \t]*(?:```.*|\|?[-:| ]{3,})$/gm, ''],
  [/^#{1,6} +(.+?):?$/gm, '$1:'],
  [/(?<![\w*/])\*\*(?=\S)([^*\n]+)\*\*(?![\w*/])/g, '$1'],
  [/(?<![^\s(])`([^\s`]+)`/g, '$1'],
  [/\[([^\]\n]{1,200})\]\(\/[^)\s]+\)/g, '$1'],
  [/^ *\d+[→\t]/gm, ''],
  [/\$\(cat <<'?EOF'?\n|\n\s*EOF\n\s*\)/g, ''],
  [/^\s*(?:Co-Authored-By:|🤖 Generated with) [^"\n]*/gim, ''],
];

/** A stretch of a passage without its noise. It is not inert yet. */
export function readable(text: string): string {
  return NOISE.reduce((left, [noise, by]) => left.replace(noise, by), text).trim();
}

/** The paragraphs in the text's order, with an ellipsis wherever some of it is left out. */
export function joined(
  text: string,
  paragraphs: readonly Paragraph[],
  write: (paragraph: Paragraph) => string,
): string {
  const isGap = (start: number, end?: number): boolean => /\S/.test(text.slice(start, end));
  let [result, reached] = ['', 0];
  for (const paragraph of paragraphs.toSorted((a, b) => a.start - b.start)) {
    const gap = isGap(reached, paragraph.start) ? '…' : '';
    result += (result ? ` ${gap && '… '}` : gap) + write(paragraph);
    reached = paragraph.end;
  }
  return isGap(reached) ? `${result}…` : result;
}
