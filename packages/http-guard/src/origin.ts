import type { IncomingHttpHeaders } from 'node:http';

/** Whether the `Origin` is the server's own, a listed one, or absent, as it is from a program. */
export function isExpectedOrigin(
  { host = '', origin }: IncomingHttpHeaders,
  listed: readonly string[] = [],
): boolean {
  if (origin === undefined) return true;
  return [`http://${host}`, `https://${host}`, ...listed].some(
    (each) => each.replace(/\/$/, '').toLowerCase() === origin.toLowerCase(),
  );
}

/** A page's GET for an image or a script has no `Origin`, but the browser still says who asks. */
export function isCrossSite({ 'sec-fetch-site': site = 'none' }: IncomingHttpHeaders): boolean {
  return site !== 'none' && site !== 'same-origin';
}
