import type { JsonObject } from '@zaxy/eventloom';
import { tagRemover } from '@zaxy/projection/internal';
import { withUnplaced } from '../artifacts/versions.js';
import type { Project } from '../events/project.js';
import { contentText, objectOf, objectsOf, textOf } from '../input/values.js';

/** One change to an artifact. */
export interface Edit {
  artifactId: string;
  title: string | undefined;
  apply: (text: string) => string;
}

const UNSHOWN_BLOCK = /thinking|^tool_/;
/** What stands for a tool call in the flat `text` of a message. */
const PLACEHOLDER =
  /(?:```\s{0,4})?(?:This block is not supported on your current device yet|Viewing artifacts created via the Analysis Tool [^\n`]{0,80})\.(?:\s{0,4}```)?/g;
/** Before artifacts were a tool, they and the reasoning about them stood in the reply. */
const INLINE_ARTIFACT = /<antArtifact\s([^>]{0,1000})>([^]*?)(?:<\/antArtifact>|$)/gi;
const withoutReasoning = tagRemover(['antThinking']);

/** `text` runs the reasoning and the answer together, so it serves only where there are no blocks. */
export function messageText({ content, text }: JsonObject): string {
  const isUnshown = (block: unknown): boolean =>
    UNSHOWN_BLOCK.test(textOf(objectOf(block).type) ?? '');
  const blocks: unknown[] = Array.isArray(content) ? content : [content];
  const shown = contentText(blocks.filter((block) => !isUnshown(block)));
  return shown || (blocks.some(isUnshown) ? '' : (textOf(text) ?? ''));
}

/** The message composer offers one or more wordings of a mail. */
function draftsIn({ variants }: JsonObject): string | undefined {
  const parts = objectsOf(variants).flatMap(({ subject, body }) => [textOf(subject), textOf(body)]);
  return parts.filter(Boolean).join('\n\n') || undefined;
}

function changeOf(input: JsonObject): Edit['apply'] | undefined {
  const whole = textOf(input.content) ?? textOf(input.file_text) ?? draftsIn(input);
  if (whole !== undefined) return () => whole;
  const [from, to = ''] = [textOf(input.old_str), textOf(input.new_str)];
  if (from === undefined) return undefined;
  return (text) => (text.includes(from) ? text.replace(from, () => to) : withUnplaced(text, to));
}

/** Artifacts come from the tool of that name, or are messages and files that the assistant writes. */
function toolEdits(blocks: readonly JsonObject[], project: Project): Edit[] {
  return blocks.flatMap(({ type, name, input: given }, at): Edit | [] => {
    const input = objectOf(given);
    const apply = type === 'tool_use' && blocks[at + 1]?.is_error !== true && changeOf(input);
    if (!apply) return [];
    if (name === 'artifacts')
      return { artifactId: textOf(input.id) ?? '', title: textOf(input.title), apply };
    if (textOf(name)?.startsWith('message_compose')) {
      const title = textOf(input.summary_title);
      return { artifactId: `message ${title ?? ''}`, title, apply };
    }
    const path = name === 'create_file' || name === 'str_replace' ? textOf(input.path) : undefined;
    if (path === undefined || project.ignores(path)) return [];
    return { artifactId: path, title: path.slice(path.lastIndexOf('/') + 1), apply };
  });
}

/** An assistant's message: what it said, and apart from that what it wrote in artifacts. */
export function readReply(message: JsonObject, project: Project): { text: string; edits: Edit[] } {
  const inline: Edit[] = [];
  const whole = messageText(message);
  const said = withoutReasoning(whole)
    .replace(INLINE_ARTIFACT, (_, attributes: string, body: string) => {
      const valueOf = (name: string): string | undefined =>
        new RegExp(`\\b${name}=(["'])(.*?)\\1`).exec(attributes)?.[2];
      const title = valueOf('title');
      const artifactId = valueOf('identifier') ?? title ?? '';
      inline.push({ artifactId, title, apply: () => body.trim() });
      return '';
    })
    .replace(PLACEHOLDER, '');
  return {
    text: said === whole ? said : said.replace(/\n{3,}/g, '\n\n').trim(),
    edits: [...inline, ...toolEdits(objectsOf(message.content), project)],
  };
}
