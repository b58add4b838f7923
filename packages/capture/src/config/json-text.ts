import { evaluate, parse } from '@humanwhocodes/momoa';
import type { ArrayNode, ElementNode, MemberNode, ObjectNode } from '@humanwhocodes/momoa';
import type { Token, ValueNode } from '@humanwhocodes/momoa';
import { messageOf, type Json } from '@zaxy/eventloom';
import { unparsable } from './contract.js';
import type { Key, SettingsText } from './editable.js';

type Container = ObjectNode | ArrayNode;
type Item = MemberNode | ElementNode;
type Located = Pick<Token, 'loc'>;
type Splice = [from: number, to: number, text: string];

const startOf = (node: Located): number => node.loc.start.offset;
const endOf = (node: Located): number => node.loc.end.offset;

function itemsOf(node: ValueNode | undefined): Item[] {
  if (node?.type === 'Object') return node.members;
  return node?.type === 'Array' ? node.elements : [];
}

function itemOf(node: ValueNode | undefined, key: Key | undefined): Item | undefined {
  if (node?.type === 'Array') return typeof key === 'number' ? node.elements[key] : undefined;
  if (node?.type !== 'Object') return undefined;
  return node.members.findLast(({ name }) => ('name' in name ? name.name : name.value) === key);
}

function nested(keys: readonly Key[], value: Json): Json {
  return keys.reduceRight<Json>(
    (inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }),
    value,
  );
}

/**
 * JSON with comments, edited by splicing the text. jsonc-parser 3.3.1 cannot do this job: it reads
 * no JSON5 (`{ name: 'claw' }`), removes the comments next to a removed member, reformats a one-line
 * file that it adds to, and leaves `[12]` when the last item of `[1,2]` is removed.
 */
export class JsonText implements SettingsText {
  private readonly mark: string;
  private readonly lineEnd: string;
  private readonly step: string;
  private text: string;
  private root!: ValueNode;
  private tokens!: Token[];

  constructor(
    private readonly path: string,
    text: string,
    private readonly mode: 'jsonc' | 'json5',
  ) {
    this.mark = text.startsWith('\uFEFF') ? '\uFEFF' : '';
    this.lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
    this.step = /^[ \t]+(?=["'\w])/m.exec(text)?.[0] ?? '  ';
    this.text = text.trim() ? text.slice(this.mark.length) : `{}${this.lineEnd}`;
    this.parse();
    if (this.root.type !== 'Object') throw unparsable(path, 'it is not a JSON object.');
  }

  get(keys: readonly Key[]): Json | undefined {
    const node = this.nodeAt(keys);
    return node && evaluate(node);
  }

  set(keys: readonly Key[], value: Json): void {
    let node = this.root;
    for (const [depth, key] of keys.entries()) {
      if (node.type === 'Null') {
        this.replace(node, nested(keys.slice(depth), value));
        return;
      }
      const kind = typeof key === 'number' ? 'Array' : 'Object';
      if (node.type !== kind) {
        const name = keys.slice(0, depth).join('.');
        throw unparsable(this.path, `"${name}" is not an ${kind.toLowerCase()}.`);
      }
      const item = itemOf(node, key);
      if (!item) {
        this.insert(node, key, nested(keys.slice(depth + 1), value));
        return;
      }
      node = item.value;
    }
    this.replace(node, value);
  }

  delete(keys: readonly Key[]): void {
    const parent = this.nodeAt(keys.slice(0, -1));
    const item = itemOf(parent, keys.at(-1));
    if (!parent || !item) return;
    const comma = this.commaAfter(item) ?? this.commaAfter(itemsOf(parent).at(-2));
    const before = this.tokenBefore(startOf(item));
    const isAlone = itemsOf(parent).length === 1 && !before.type.endsWith('Comment');
    const rest = this.text.slice(
      comma && startOf(comma) > startOf(item) ? endOf(comma) : endOf(item),
    );
    // Whatever follows on the item's line must not end up inside a line comment.
    const keepsLine = before.type === 'LineComment' && !/^[ \t]*\r?\n/.test(rest);
    const from = keepsLine ? startOf(item) : this.text.slice(0, startOf(item)).trimEnd().length;
    const padding = isAlone && !comma ? (/^\s*(?=[}\]])/.exec(rest)?.[0].length ?? 0) : 0;
    const cuts: Splice[] = [[from, endOf(item) + padding, '']];
    if (comma) cuts.push([startOf(comma), endOf(comma), '']);
    this.splice(cuts);
  }

  isEmpty(keys: readonly Key[]): boolean {
    const node = this.nodeAt(keys);
    return !!node && /^[[{]\s*[\]}]$/.test(this.text.slice(startOf(node), endOf(node)));
  }

  toString(): string {
    return this.mark + this.text;
  }

  private parse(): void {
    try {
      const document = parse(this.text, {
        mode: this.mode,
        tokens: true,
        allowTrailingCommas: true,
      });
      [this.root, this.tokens] = [document.body, document.tokens ?? []];
    } catch (error) {
      throw unparsable(this.path, `it is not valid JSON. ${messageOf(error)}`, error);
    }
  }

  private nodeAt(keys: readonly Key[]): ValueNode | undefined {
    return keys.reduce<ValueNode | undefined>((node, key) => itemOf(node, key)?.value, this.root);
  }

  private tokenBefore(offset: number): Token {
    return this.tokens.reduce((found, token) => (endOf(token) <= offset ? token : found));
  }

  private commaAfter(item: Item | undefined): Token | undefined {
    const next =
      item &&
      this.tokens.find((token) => startOf(token) >= endOf(item) && !token.type.endsWith('Comment'));
    return next?.type === 'Comma' ? next : undefined;
  }

  private indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
  }

  private print(value: Json, indent: string): string {
    return JSON.stringify(value, null, this.step).replaceAll('\n', this.lineEnd + indent);
  }

  private replace(node: ValueNode, value: Json): void {
    this.splice([[startOf(node), endOf(node), this.print(value, this.indentAt(startOf(node)))]]);
  }

  private insert(container: Container, key: Key, value: Json): void {
    const last = itemsOf(container).at(-1);
    const outer = this.indentAt(startOf(container));
    const indent = outer + this.step;
    const name = typeof key === 'number' ? '' : `${JSON.stringify(key)}: `;
    const close = endOf(container) - 1;
    const at = this.text.slice(0, close).trimEnd().length;
    const trailingComma = this.commaAfter(last) ? ',' : '';
    const closing = last || this.text.slice(at, close).includes('\n') ? '' : this.lineEnd + outer;
    const entry =
      this.lineEnd + indent + name + this.print(value, indent) + trailingComma + closing;
    const comma: Splice[] = last && !trailingComma ? [[endOf(last), endOf(last), ',']] : [];
    this.splice([[at, at, entry], ...comma]);
  }

  private splice(splices: Splice[]): void {
    for (const [from, to, text] of splices.toSorted((a, b) => b[0] - a[0])) {
      this.text = this.text.slice(0, from) + text + this.text.slice(to);
    }
    this.parse();
  }
}
