import { messageOf, PERSONAL, ZaxyError } from '@zaxy/eventloom';
import type { Ledger } from '@zaxy/projection';
import { knownDamage } from '@zaxy/segments';
import { hasPersonalMemory, withDeadline } from '@zaxy/workspace';
import type { SessionContext } from '../context/context.js';

/** Well under the time that a hook has for its project's briefing. */
const DEADLINE_MS = 2000;
const FAULT =
  'Personal memory is damaged or could not be read, so personal rules may be missing. The user can run `zaxy verify --global`.';

function late(): ZaxyError {
  return new ZaxyError('lock_timeout', 'It did not answer in time.', {
    remediation: 'Run `zaxy memory status --global`.',
  });
}

/** Personal memory as one of a project's reads sees it. Whatever is amiss there is only a warning. */
export class PersonalMemory {
  /** Fixed words, since a model reads them too. */
  warning: string | undefined;
  private exists: boolean | undefined;

  constructor(private readonly context: SessionContext) {}

  /** Undefined when there is none, or it cannot be read. */
  async read<T>(
    use: (personal: SessionContext, ledger: Ledger) => Promise<T>,
  ): Promise<T | undefined> {
    const { context } = this;
    const { workspaces, settings } = context.services;
    this.exists ??= !settings.isPersonal && workspaces.reachesPersonal && hasPersonalMemory();
    if (!this.exists) return undefined;
    const reading = workspaces.visit(context, { project: PERSONAL }, (personal) =>
      personal.read((ledger) => {
        if (knownDamage(ledger.map).length > 0) this.noteFault();
        return use(personal, ledger);
      }),
    );
    try {
      return await withDeadline(reading, DEADLINE_MS, late);
    } catch (error) {
      this.exists = false;
      this.noteFault(` ${messageOf(error)}`);
      return undefined;
    }
  }

  noteFault(cause = ''): void {
    if (!this.warning) this.context.notice(FAULT + cause);
    this.warning = FAULT;
  }
}
