/** The text of the first element with this name. One left open runs to the end. */
export function elementText(text: string, name: string): string | undefined {
  const opening = text.indexOf(`<${name}>`);
  if (opening < 0) return undefined;
  const from = opening + name.length + 2;
  const closing = text.indexOf(`</${name}>`, from);
  return text.slice(from, closing < 0 ? undefined : closing).trim();
}

/**
 * Makes a function that removes elements with these names, nested ones too. One left open runs to
 * the end of the text, if `hides` says so. A bare tag in backticks is talk about the tag, and stays.
 */
export function tagRemover(
  names: readonly string[],
  replace: (removed: string) => string = () => '',
  hides: (before: string) => boolean = () => true,
): (text: string) => string {
  const tags = new RegExp(`<(/?)(${names.join('|')})(?:\\s[^<>]{0,200})?>`, 'gi');
  return (text) => {
    if (!text.includes('<')) return text;
    let kept = '';
    let from = 0;
    let open = '';
    let depth = 0;
    for (const { 0: tag, 1: closes, 2: name = '', index } of text.matchAll(tags)) {
      const end = index + tag.length;
      if (depth === 0) {
        if (closes || (text[index - 1] === '`' && text[end] === '`')) continue;
        kept += text.slice(from, index);
        [from, open] = [index, name.toLowerCase()];
      }
      if (name.toLowerCase() !== open) continue;
      depth += closes ? -1 : 1;
      if (depth > 0) continue;
      kept += replace(text.slice(from, end));
      from = end;
    }
    return depth > 0 && hides(kept) ? kept : kept + text.slice(from);
  };
}
