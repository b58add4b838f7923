import type { GraphNode } from '@zaxy/memory';
import { currentRoute, toQuery, type Route } from '../route.js';

/** The changes to the address that put an entity in the middle, at present. */
export function centreOn(entityId: string | undefined): Route {
  const cleared = { conversation: undefined, file: undefined, time: undefined, event: undefined };
  return { ...cleared, fact: entityId };
}

/** Where a conversation or a file can be read in full. */
export function wayOut(node: GraphNode): { href: string; text: string } | undefined {
  const { entity_type: type, entity_name: name } = node;
  if (type !== 'conversation' && type !== 'file') return undefined;
  return {
    href: `#${toQuery({ view: 'conversations', session: currentRoute().session, [type]: name })}`,
    text: type === 'file' ? 'Read the history of this file' : 'Read this conversation',
  };
}
