import { isObject } from '@zaxy/eventloom';

const HIDDEN = '[server]';

/** Fields in which Zaxy speaks of itself. All others may hold stored text, which stays as it is. */
const DIAGNOSTIC_FIELD = /^(?:error|warnings|status|health|integrity|workspace)$/;
const CLIENT_FIELD = /^(?:payload|metadata|current_task|arguments)$/;

const LOCATION = new RegExp(
  [
    /\b(?!eventloom:)[a-z][a-z\d+]{1,15}:\/\/[^\s'"`]*[^\s'"`.,:;)]/,
    /(?<=^|[\s'"`(=])(?:\/|[A-Za-z]:\\)[^\s'"`]*[^\s'"`.,:;)]/,
    /(?<=\bE(?:CONN[A-Z]+|NOTFOUND|AI_AGAIN|TIMEDOUT|HOSTUNREACH|NETUNREACH) )\S*[^\s.,]/,
    /\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?|\b[a-z][\w.-]{0,253}:\d{4,5}\b/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'g',
);

/**
 * Copies a reply without the server's paths and addresses. `folders` are those whose names may
 * hold spaces. With `everywhere`, all of the reply is taken to be about the server.
 */
export function conceal(value: unknown, folders: readonly string[], everywhere = false): unknown {
  if (typeof value === 'string') {
    if (!everywhere) return value;
    const unspaced = (text: string, folder: string): string =>
      text.replaceAll(folder, () => folder.replace(/[\s'"`]/g, '_'));
    return folders.reduce(unspaced, value).replace(LOCATION, HIDDEN);
  }
  if (Array.isArray(value)) return value.map((item) => conceal(item, folders, everywhere));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key,
      CLIENT_FIELD.test(key)
        ? item
        : conceal(item, folders, everywhere || DIAGNOSTIC_FIELD.test(key)),
    ]),
  );
}
