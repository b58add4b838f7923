/** One simple command of a command line. */
export interface Step {
  /** Without its folder, and without what merely launches it, such as `sudo` or `A=1`. */
  program: string;
  words: string[];
  /** All its words, as they were written. */
  written: string[];
  /** The operator after it. A line break is `;`, and the last step has none. */
  then: '' | ';' | '&' | '|' | '&&' | '||';
}

const HEREDOC = /<<-?[ \t]{0,8}\\?(["']?)([A-Za-z_]\w{0,63})\1/;
const TOKEN =
  /&&|\|\||\|&?|&>>?|\d?[<>]&[\d-]?|[;&\n()]|#[^\n]*|(?:[^\s;&|()"'\\]|\\[^]|"(?:[^"\\]|\\[^])*"?|'[^']*'?)+/g;
const OPERATOR = /^(?:&&|\|\||\|&?|[;&\n])$/;
const LAUNCHER =
  /^(?:\w+=.*|-.*|\d+[smh]?|[({!]|env|sudo|time|timeout|nice|nohup|command|exec|xargs|if|then|elif|else|while|until|do)$/s;
const NO_COMMAND = /^(?:[)}]|fi|done|esac)$/;
/** Far more than any command that a person could follow. */
const MAX_PARSED_LENGTH = 20_000;

function withoutHeredocs(command: string): string {
  let end: string | undefined;
  const isCode = (line: string): boolean => {
    if (end === undefined) {
      end = HEREDOC.exec(line)?.[2];
      return true;
    }
    if (line.trim() === end) end = undefined;
    return false;
  };
  return command.split('\n').filter(isCode).join('\n');
}

/** Splits a command line far enough to tell which programs it runs. It is no full shell parser. */
export function stepsOf(command: string): Step[] {
  const code = withoutHeredocs(command).replaceAll('\\\n', ' ').slice(0, MAX_PARSED_LENGTH);
  const steps: Step[] = [];
  let words: string[] = [];
  const end = (then: Step['then']): void => {
    const start = words.findIndex((word) => !LAUNCHER.test(word));
    const [path, ...rest] = start < 0 ? [] : words.slice(start);
    const program = path?.slice(path.lastIndexOf('/') + 1) ?? '';
    if (path && !NO_COMMAND.test(path)) steps.push({ program, words: rest, written: words, then });
    words = [];
  };
  for (const [token] of code.matchAll(TOKEN)) {
    if (OPERATOR.test(token)) end(token.replace('\n', ';').replace('|&', '|') as Step['then']);
    else if (!token.startsWith('#')) words.push(token);
  }
  end('');
  return steps;
}
