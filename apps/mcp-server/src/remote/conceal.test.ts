import { expect, it } from 'vitest';
import { conceal } from './conceal.js';

it.each([
  ["EACCES: open '/srv/my memory/.eventloom/a.jsonl'", "EACCES: open '[server]'"],
  ['Cannot read C:\\secrets\\token.', 'Cannot read [server].'],
  [
    'PostgreSQL at postgres://me@db/zaxy: getaddrinfo ENOTFOUND db',
    'PostgreSQL at [server]: getaddrinfo ENOTFOUND [server]',
  ],
  ['No route to graph.internal:7687 or 192.0.2.7', 'No route to [server] or [server]'],
  ['eventloom://s/events/1#ab ended at 2026-01-02T10:00:00Z; npm i @zaxy/tracing', undefined],
])('words %s for a remote client', (message, expected = message) => {
  expect(conceal([{ content: message, warnings: [message] }], ['/srv/my memory'])).toEqual([
    { content: message, warnings: [expected] },
  ]);
});
