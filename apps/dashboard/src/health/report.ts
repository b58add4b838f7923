import type { Check, Finding, Memory, Session } from '@zaxy/memory';
import { CLIENTS } from '@zaxy/memory/internal';
import { clientChecks, clientStatus, type ClientStatus } from '@zaxy/memory/setup';
import { watchOf, type ChainWatch } from './chain-watch.js';
import { commandsIn } from './commands.js';

export interface HealthReport {
  /** As `zaxy doctor` has them. `commands` are those that `fix` names. */
  checks: (Finding & { name: string; commands: string[] })[];
  /** Doctor's other checks, which write, start an agent's commands or call a model. */
  not_checked: string[];
  agents: (ClientStatus & { title: string })[];
}

const CLI_FOLDERS = new WeakMap<Memory, string>();
const LOG_FINDINGS = new WeakMap<ChainWatch, { checkedAt: string; finding: Finding }>();
const UNCHECKED: Finding = { status: 'warning', message: 'It was not checked.' };

export function checkClientsWith(memory: Memory, cliFolder: string): void {
  CLI_FOLDERS.set(memory, cliFolder);
}

/** Doctor reads the whole log, so it is asked only when the watch has done so too. */
function pacedLogCheck(watch: ChainWatch, session: Session): Check {
  return {
    name: 'log',
    standsIn: true,
    async run(context, usual) {
      const { checked_at: checkedAt, missing_seq: missing, ok } = await watch.follow(session);
      const kept = LOG_FINDINGS.get(watch);
      const finding =
        kept?.checkedAt === checkedAt ? kept.finding : ((await usual?.run(context)) ?? UNCHECKED);
      LOG_FINDINGS.set(watch, { checkedAt, finding });
      if (!missing || !ok) return finding;
      // Doctor says this only once, and a page asks again and again.
      return {
        status: 'warning',
        message: `Event ${missing} is missing or has changed: the log was cut short or replaced.`,
        fix: 'Unless you changed the log yourself, restore it from a backup. Then run `zaxy verify`. If you did, restart the dashboard.',
      };
    },
  };
}

export async function healthReport(memory: Memory, session: Session): Promise<HealthReport> {
  const cliFolder = CLI_FOLDERS.get(memory);
  const unchecked = ['files', 'hooks', 'mcp', ...(cliFolder ? [] : ['clients'])];
  const withoutModels: Check = {
    name: 'models',
    standsIn: true,
    async run(context, usual) {
      const { embedder, reranker } = context.services.models;
      if (usual && !embedder && !reranker) return usual.run(context);
      unchecked.push('models');
      return UNCHECKED;
    },
  };
  const isChecked = ({ name }: { name: string }): boolean => !unchecked.includes(name);
  const { checks } = await session.doctor([
    pacedLogCheck(watchOf(memory, session.id), session),
    withoutModels,
    ...(cliFolder ? clientChecks(cliFolder).filter(isChecked) : []),
  ]);
  // The check of the clients reports a settings file that cannot be read.
  const clients = await clientStatus(memory.settings).catch((error: unknown) => {
    if (cliFolder) return [];
    throw error;
  });
  return {
    checks: checks.filter(isChecked).map((check) => ({
      ...check,
      // Personal memory's next step needs a flag that its commands do not show.
      commands: check.name === 'personal-sync' ? [] : commandsIn(check.fix ?? ''),
    })),
    not_checked: unchecked,
    agents: clients.map((agent) => ({
      ...agent,
      title: CLIENTS.find(({ id }) => id === agent.client)?.title ?? agent.client,
    })),
  };
}
