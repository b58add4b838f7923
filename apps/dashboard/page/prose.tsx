import type { VNode } from 'preact';

const FENCE = /^```[^\n]*\n([^]*?)^```[ \t]*$\n?/m;
const INLINE = /(`[^`\n]+`|\*\*[^*\n]+\*\*|^#{1,6} [^\n]+)/m;

function inline(text: string): (VNode | string)[] {
  return text.split(INLINE).map((part, at) => {
    if (at % 2 === 0) return part;
    if (part.startsWith('`')) return <code>{part.slice(1, -1)}</code>;
    return <b>{inline(part.replace(/^(?:#+ )+|^\*\*|\*\*$/g, ''))}</b>;
  });
}

/** Agents write Markdown. Only code and emphasis are set apart: no stored text becomes a link or an image. */
export function Prose({ text }: { text: string }): VNode {
  return (
    <div class="prose">
      {text.split(FENCE).map((part, at) => (at % 2 ? <pre>{part}</pre> : inline(part)))}
    </div>
  );
}
