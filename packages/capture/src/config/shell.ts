import { invalidRequest } from '@zaxy/eventloom';

export interface ShellCommand {
  argv: string[];
  /** The same, quoted for a person to paste. */
  text: string;
}

export function posixCommand(words: readonly string[]): string {
  const quoted = (word: string): string =>
    /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
  return words.map(quoted).join(' ');
}

/** Starts no process but the one that does the work. Fish reads it too, which may be Codex's shell. */
export function posixHookCommand(words: readonly string[], fallback?: readonly string[]): string {
  const direct = posixCommand(words);
  if (!fallback) return direct;
  return `test -x ${posixCommand(words.slice(0, 1))} && exec ${direct}; exec ${posixCommand([...fallback, ...words])}`;
}

/** Quotes so that both cmd.exe and PowerShell read the same words. */
export function windowsCommand(words: readonly string[]): string {
  const quoted = (word: string): string => {
    // PowerShell drops the quotes around a word with no space before cmd.exe sees it.
    const isUnsafe = /["“”„%$`^\p{Cc}]/u.test(word) || (/[&|<>]/.test(word) && !word.includes(' '));
    if (isUnsafe) {
      throw invalidRequest(
        `${JSON.stringify(word)} cannot be quoted for both cmd.exe and PowerShell.`,
        'Install Zaxy, and keep the project, under a path with none of " % $ ` ^ & in it.',
      );
    }
    // A backslash before the closing quote would escape it.
    return /^[\w:./\\-]+$/.test(word) ? word : `"${word.replace(/\\$/, '\\.')}"`;
  };
  return words.map(quoted).join(' ');
}
