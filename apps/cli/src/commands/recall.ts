import type { Checkout, ContextItem } from '@zaxy/memory';
import { localDay } from '@zaxy/text/internal';
import type { Command } from 'commander';
import { memoryCommand, wholeNumber, withSession, type CommonFlags } from '../command.js';
import { originMark } from '../history-text.js';
import { oneLine, progress, report, say, warn } from '../output.js';

interface SearchFlags extends CommonFlags {
  limit?: number;
  asOf?: string;
  now?: string;
  maxTokens?: number;
  ref?: string;
  allProjects?: boolean;
}

const LISTED_CHARACTERS = 300;

function searchCommand(memory: Command, name: string, description: string): Command {
  return memoryCommand(memory, `${name} <query...>`, description)
    .option('--limit <n>', 'the most items to show', wholeNumber)
    .option('--all-projects', 'search every connected project')
    .option('--as-of <time>', 'show what was true at this time')
    .option('--now <time>', 'the time that "last week" counts from');
}

function verdict({ quality, diagnostics }: Checkout): string {
  const next = quality.required_action ? ` ${quality.required_action.reason}` : '';
  return `Verdict: ${quality.answerability} (confidence ${quality.confidence}, ${diagnostics.prompt_tokens} tokens).${next}`;
}

function listed(item: ContextItem): string {
  const { score, citation, valid_from: from, content, caveat } = item;
  const text = `${originMark(item)}${item.conflict ? '(in conflict) ' : ''}${caveat ? `(${caveat}) ` : ''}${oneLine(content)}`;
  const shown =
    text.length > LISTED_CHARACTERS ? `${text.slice(0, LISTED_CHARACTERS).toWellFormed()}…` : text;
  return `${score.toFixed(2)}  ${localDay(Date.parse(from))}  ${citation}\n      ${shown}`;
}

export function addRecall(memory: Command): void {
  const showingProgress = { onIndexProgress: progress('Indexing') };

  searchCommand(memory, 'checkout', 'print the memories that answer a question, with citations')
    .option('--max-tokens <n>', 'the most tokens to print (default: 2000)', wholeNumber)
    .option('--ref <point>', 'ignore everything recorded after this ref, citation or date')
    .action((words: string[], flags: SearchFlags) =>
      withSession(
        flags,
        async (session) => {
          const result = await session.checkout(words.join(' '), { ...flags, detail: flags.json });
          warn(...result.warnings);
          report(flags, result, ({ prompt }) => prompt);
          if (!flags.json) say(verdict(result));
        },
        showingProgress,
      ),
    );

  searchCommand(memory, 'query', 'search facts and passages, best match first').action(
    (words: string[], flags: SearchFlags) =>
      withSession(
        flags,
        async (session) => {
          const { items, warnings } = await session.query(words.join(' '), flags);
          warn(...warnings);
          report(flags, items, () => items.map(listed));
          if (items.length === 0 && !flags.json) say('Nothing matches.');
        },
        showingProgress,
      ),
  );

  memoryCommand(memory, 'bootstrap', 'print what an agent is told when a conversation starts')
    .option('--current-task <text>', 'what the conversation is about')
    .option('--workspace-root <folder>', "the project's folder (default: the current one)")
    .option('--max-tokens <n>', 'the most tokens to print (default: 2000)', wholeNumber)
    .action((flags: SearchFlags & { currentTask?: string; workspaceRoot?: string }) =>
      withSession(
        flags,
        async (session) => {
          const result = await session.bootstrap({ ...flags, detail: flags.json });
          report(flags, result, ({ prompt }) => prompt);
        },
        { ...showingProgress, cwd: flags.workspaceRoot },
      ),
    );
}
