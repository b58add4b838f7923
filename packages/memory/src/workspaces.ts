import { connectedProjects, type Project } from '@zaxy/agents';
import { invalidRequest, PERSONAL, ZaxyError } from '@zaxy/eventloom';
import { realPath, withoutProjectSettings } from '@zaxy/workspace';
import type { Settings, SettingsOptions } from '@zaxy/workspace';
import type { SessionContext, Workspaces } from './context/context.js';

/** Which workspaces a caller may use: each includes those before it. */
const REACHES = ['own', 'personal', 'all'] as const;
export type Reach = (typeof REACHES)[number];

/** What this needs of `Memory`. */
export interface OpenWorkspace {
  settings: Settings;
  context(session?: string): Promise<SessionContext>;
  close(): Promise<void>;
}

/** One database that does not answer must not hold up a search of all projects. */
const VISIT_DEFAULTS = { ZAXY_PG_CONNECT_TIMEOUT_MS: '2000' };

/** Opens personal memory and the user's other projects, for a caller that may reach them. */
export class OtherWorkspaces implements Workspaces {
  private reach: Reach = 'all';
  private openedPersonal: OpenWorkspace | undefined;

  constructor(
    private readonly own: OpenWorkspace,
    private readonly open: (options: SettingsOptions) => OpenWorkspace,
  ) {}

  get reachesPersonal(): boolean {
    return this.reach !== 'own';
  }

  /** It never widens the reach. */
  limitTo(reach: Reach): void {
    if (REACHES.indexOf(reach) < REACHES.indexOf(this.reach)) this.reach = reach;
  }

  async personal(): Promise<SessionContext> {
    if (this.own.settings.isPersonal) return this.own.context();
    this.assertReaches('personal');
    return (this.openedPersonal ??= this.open({ personal: true })).context();
  }

  projects(warn?: (message: string) => void): Project[] {
    this.assertReaches('all');
    const { found, lost } = connectedProjects(this.own.settings);
    for (const { root, files } of lost)
      warn?.(
        `${root} was left out, since it is no longer there. If it moved, run \`zaxy init\` in it. If it is gone, delete ${files.join(' and ')}.`,
      );
    return found;
  }

  async visit<T>(
    from: SessionContext,
    { project: given, session }: Parameters<Workspaces['visit']>[1],
    use: (context: SessionContext) => Promise<T>,
  ): Promise<T> {
    const useAs = async (name: string, context: SessionContext): Promise<T> => {
      try {
        return await use(context);
      } finally {
        if (context !== from)
          for (const notice of context.takeNotices()) from.notice(`In ${name}: ${notice}`);
      }
    };
    if (given === PERSONAL) return useAs('personal memory', await this.personal());
    const { name, root } = typeof given === 'string' ? this.projectNamed(given) : given;
    if (root === realPath(this.own.settings.root))
      return useAs(name, await this.own.context(session));
    const other = this.open({
      cwd: root,
      exactRoot: true,
      // Its store may be another process's, and the local index gives the same facts.
      settings: { PROJECTION_BACKEND: 'builtin' },
      env: withoutProjectSettings(process.env),
      defaults: VISIT_DEFAULTS,
    });
    try {
      return await useAs(name, await other.context(session));
    } finally {
      // What went wrong in opening it has been thrown already.
      await Promise.allSettled([other.close()]);
    }
  }

  async close(): Promise<void> {
    await this.openedPersonal?.close();
  }

  private projectNamed(name: string): Project {
    const all = this.projects();
    const [project, ...others] = all.filter(({ names }) => names.includes(name));
    if (project && others.length === 0) return project;
    if (project) {
      const choices = [project, ...others].map((each) => `${each.name} (${each.root})`);
      throw invalidRequest(`Several projects are named ${name}.`, `Use ${choices.join(' or ')}.`);
    }
    throw new ZaxyError('not_found', `No connected project is named ${name}.`, {
      remediation:
        'Copy the citation from a search of all projects. If the project moved, run `zaxy init` in it.',
    });
  }

  private assertReaches(needed: Reach): void {
    if (this.reach === 'own') {
      const what = needed === 'personal' ? 'Personal memory is' : 'Other projects are';
      throw new ZaxyError('forbidden', `${what} not available through a remote server.`, {
        remediation: "Use a local server, or the `zaxy` command on the user's machine.",
      });
    }
    if (needed === 'all' && this.reach !== 'all') {
      throw new ZaxyError('forbidden', 'The user has not let agents use their other projects.', {
        remediation:
          "To allow it, the user sets ZAXY_AGENT_ALL_PROJECTS=true in this project's .env.local and restarts the agent.",
      });
    }
  }
}
