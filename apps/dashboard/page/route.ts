import { useEffect, useState } from 'preact/hooks';

/** All that a link to the page restores. It lives after the `#`, so no server sees it. */
export type Route = Partial<Record<Key, string | undefined>>;

type Key =
  | ('view' | 'session' | 'event')
  | ('conversation' | 'file' | 'at' | 'page' | 'find' | 'list')
  | ('text' | 'type' | 'actor')
  | ('fact' | 'time')
  | ('ask' | 'budget' | 'asOf');

export function toQuery(values: Record<string, string | number | undefined>): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== '');
  return String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
}

export function currentRoute(): Route {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function linkTo(changes: Route): string {
  return `#${toQuery({ ...currentRoute(), ...changes })}`;
}

export function go(changes: Route): void {
  location.hash = linkTo(changes);
}

/** As `go`, for changes too small for the Back button. */
export function amend(changes: Route): void {
  history.replaceState(null, '', linkTo(changes));
  dispatchEvent(new Event('hashchange'));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}
