import { toZaxyError } from '@zaxy/eventloom';
import { Memory, type Settings } from '@zaxy/memory';

const PLACEHOLDER = /[<…]|\b[A-Z]{2,}\b/;

const quoted = (word: string): string =>
  /^[\w./:@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** Undefined where the workspace's own files are refused, and only flags got the dashboard past that. */
function settingsWithoutFlags(root: string): Settings | undefined {
  try {
    return new Memory({ cwd: root, env: {}, readOnly: true }).settings;
  } catch (error) {
    if (toZaxyError(error).code === 'invalid_settings') return undefined;
    throw error;
  }
}

/** The flags that the dashboard got and a terminal in the workspace lacks, each after a space. */
export function commandFlags({ settings }: Memory, sessionId: string): string {
  const plain = settingsWithoutFlags(settings.root);
  const flags = [
    ['eventloom-path', settings.eventloomPath, plain?.eventloomPath],
    ['session-id', sessionId, plain?.defaultSession()],
    ['projection-backend', settings.get('PROJECTION_BACKEND'), plain?.get('PROJECTION_BACKEND')],
  ] as const;
  return flags
    .map(([name, value, usual]) => (value && value !== usual ? ` --${name} ${quoted(value)}` : ''))
    .join('');
}

/** The whole commands in one of Zaxy's own next steps. */
export function commandsIn(fix: string): string[] {
  const [, foreign] = /^Run: (.+)$/.exec(fix) ?? [];
  if (foreign) return [foreign];
  const own = [...fix.matchAll(/`(zaxy [^`]+)`/g)].map(([, command = '']) => command);
  return [...new Set(own)].filter((command) => !PLACEHOLDER.test(command));
}
