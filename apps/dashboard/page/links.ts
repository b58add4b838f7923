import { currentRoute, toQuery, type Route } from './route.js';

/** Another place in the same session, with nothing kept of this one. */
export function placeLink(route: Route): string {
  return `#${toQuery({ session: currentRoute().session, ...route })}`;
}

export function conversationLink(conversation: string, at?: number): string {
  const { find } = currentRoute();
  return placeLink({
    view: 'conversations',
    conversation,
    at: at?.toString(),
    find: currentRoute().list ? undefined : find,
  });
}

export function fileLink(file: string): string {
  const { find, list } = currentRoute();
  return placeLink({ view: 'conversations', list: 'files', file, find: list ? find : undefined });
}
