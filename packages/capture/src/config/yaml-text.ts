import type { Json } from '@zaxy/eventloom';
import { isCollection, isMap, isNode, isScalar, parseDocument, visit, type Document } from 'yaml';
import { unparsable } from './contract.js';
import type { Key, SettingsText } from './editable.js';

/** YAML, printed again from its syntax tree: comments and values stay, spacing may change. */
export class YamlText implements SettingsText {
  private readonly document: Document;
  private isChanged = false;

  constructor(
    private readonly path: string,
    private readonly text: string,
  ) {
    this.document = parseDocument(text);
    const [error] = this.document.errors;
    if (error)
      throw unparsable(path, `it is not valid YAML. ${error.message.split('\n')[0]}`, error);
  }

  get(keys: readonly Key[]): Json | undefined {
    const node = this.document.getIn(keys, true);
    return isNode(node) ? (node.toJS(this.document) as Json) : undefined;
  }

  set(keys: readonly Key[], value: Json): void {
    const { document } = this;
    for (let depth = 0; depth < keys.length; depth++) {
      const at = keys.slice(0, depth);
      const node = document.getIn(at, true);
      if (isMap(node)) {
        if (node.items.length === 0) node.flow = false;
      } else if (!node || (isScalar(node) && node.value === null)) {
        const map = document.createNode({});
        if (isScalar(node)) map.commentBefore = node.comment;
        document.setIn(at, map);
      } else {
        throw unparsable(this.path, `${at.join('.') || 'its top level'} is not a mapping.`);
      }
    }
    const node = document.createNode(value);
    // Readers of YAML 1.1 take a bare `no` or `1:30` for a boolean or a number.
    visit(node, {
      Scalar(role, scalar) {
        if (role !== 'key' && typeof scalar.value === 'string') scalar.type = 'QUOTE_DOUBLE';
      },
    });
    document.setIn(keys, node);
    this.isChanged = true;
  }

  delete(keys: readonly Key[]): void {
    const parent = this.document.getIn(keys.slice(0, -1), true);
    const first = isMap(parent) ? parent.items[0]?.key : undefined;
    // A comment at the top of a mapping hangs on its first key.
    if (isMap(parent) && isScalar(first) && first.value === keys.at(-1)) {
      parent.commentBefore ??= first.commentBefore;
    }
    this.isChanged = this.document.deleteIn(keys) || this.isChanged;
  }

  isEmpty(keys: readonly Key[]): boolean {
    const node = this.document.getIn(keys, true);
    return isCollection(node) && node.items.length === 0 && !node.comment && !node.commentBefore;
  }

  toString(): string {
    if (!this.isChanged) return this.text;
    const indentSeq = !/^( *)[\w-]+:\r?\n\1- /m.test(this.text);
    const text = this.document.toString({ lineWidth: 0, indentSeq, flowCollectionPadding: false });
    return this.text.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text;
  }
}
