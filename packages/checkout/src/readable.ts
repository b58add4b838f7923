import type { Passage } from '@zaxy/projection';
import type { Paragraph } from '@zaxy/retrieval/internal';

/** What costs tokens and tells an agent nothing, each with what stands for it. */
type Noise = readonly [RegExp, string][];

const MARKDOWN: Noise = [
  [/^\|[-:| ]{3,}$/gm, ''],
  [/^#{1,6} +(.+?):?$/gm, '$1:'],
  [/(?<![\w*/])\*\*(?=\w|`)([^*\n]{1,200})\*\*(?![\w*/])/g, '$1'],
  [/(?<![^\s(])`([^\s`]{1,200})`(?![^\n]{0,80}``)/g, '$1'],
  // A link to a local file whose label is its name.
  [/\[([^\]\n]{1,200})\]\(\/[^)\s]{0,300}\/\1(?::\d+)?\)/g, '$1'],
];
const COMMIT: Noise = [
  [/\$\(cat <<'?EOF'?\n|\n[ \t]*EOF\n[ \t]*\)/g, ''],
  [/^[ \t]*(?:Co-Authored-By: [^<\n]{0,80}<[^>\n]{0,80}>|🤖 Generated with [^"\n]*)/gim, ''],
];
const FILE_READ: Noise = [[/^ *\d+[→\t]/gm, '']];
const FENCE = /^[ \t]*```[\w+#-]*[ \t\r]*$/m;

function without(noise: Noise, text: string): string {
  return noise.reduce((left, [pattern, by]) => left.replace(pattern, by), text);
}

/** A paragraph without its noise. Code and output stay as they are. It is not inert yet. */
export function readable({ text, role }: Passage, { start, end }: Paragraph): string {
  const own = text.slice(start, end);
  if (role === 'tool') {
    if (text.startsWith('Read (')) return without(FILE_READ, own).trim();
    return (text.startsWith('$ ') ? without(COMMIT, own) : own).trim();
  }
  // The user pastes code without fences.
  if (role !== 'assistant') return own.trim();
  const fencesBefore = text.slice(0, start).split(FENCE).length - 1;
  return own
    .split(FENCE)
    .map((part, at) => ((fencesBefore + at) % 2 ? part : without(MARKDOWN, part)))
    .join('')
    .trim();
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
    const isMidWord = /^\S\S$/.test(text.slice(reached - 1, paragraph.start + 1));
    result += (result && !isMidWord ? ` ${gap && '… '}` : gap) + write(paragraph);
    reached = paragraph.end;
  }
  return isGap(reached) ? `${result}…` : result;
}
