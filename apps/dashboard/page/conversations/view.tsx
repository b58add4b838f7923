import type { VNode } from 'preact';
import type { Route } from '../route.js';

export function ConversationsView({ route }: { route: Route; revision: string }): VNode {
  return <p>{route.view}</p>;
}
