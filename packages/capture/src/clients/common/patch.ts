import type { Json } from '@zaxy/eventloom';
import type { FileChange } from '../../events/tool-call.js';
import { objectOf, textOf } from '../../input/values.js';

const OPERATIONS = new Map([
  ['add', 'created'],
  ['delete', 'deleted'],
]);

function changesOf(path: string, kind: string, diff: string, movedTo?: string): FileChange[] {
  const lines = diff.split('\n');
  const marked = (mark: string): string =>
    lines.flatMap((line) => (line.startsWith(mark) ? [line.slice(1)] : [])).join('\n');
  const text = { added: marked('+'), removed: marked('-') };
  if (!movedTo) return [{ path, operation: OPERATIONS.get(kind) ?? 'modified', ...text }];
  return [
    { path, operation: 'deleted' },
    { path: movedTo, operation: 'created', ...text },
  ];
}

/** The files in the input of `apply_patch`. */
export function patchChanges(patch: string): FileChange[] {
  return patch
    .split(/^\*\*\* (?=(?:Add|Update|Delete) File: )/m)
    .slice(1)
    .flatMap((section) => {
      const [, kind = '', path = ''] = /^(\w+) File: (.*)/.exec(section) ?? [];
      const movedTo = /^\*\*\* Move to: (.*)/m.exec(section)?.[1]?.trim();
      return changesOf(path.trim(), kind.toLowerCase(), section, movedTo);
    });
}

/** The files in an event's `changes`, which maps paths to what happened to them. */
export function reportedChanges(changes: Json | undefined): FileChange[] {
  return Object.entries(objectOf(changes)).flatMap(([path, change]) => {
    const { type, content, unified_diff, move_path } = objectOf(change);
    if (type === 'add') return [{ path, operation: 'created', added: textOf(content) }];
    return changesOf(path, textOf(type) ?? '', textOf(unified_diff) ?? '', textOf(move_path));
  });
}
