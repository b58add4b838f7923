import { devNull, userInfo } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import { ifPossible, invalidRequest, sha256, ZaxyError } from '@zaxy/eventloom';
import { realPath, type Repository } from '@zaxy/workspace';
import { REPLICA_ID } from '../chain/key.js';
import { plainName, type Author } from '../chain/manifest.js';
import { git, type GitOptions } from './run.js';

export interface Remote {
  /** What finds it again from any folder of the workspace: its name, or its address. */
  name: string;
  /** Its address, without credentials. */
  shown: string;
  /** Settings go by the address, since a name may come to mean another place. */
  key: string;
  url: string;
  pushUrl: string;
  /** The project's own git settings that bear on reaching it. */
  config: [key: string, value: string][];
  /** The project's hash function, which an empty remote is taken to share. */
  objectFormat: string;
  author: Author;
}

/** The commit of each replica, by its id. */
export type Listing = Map<string, string>;

const REACHING =
  /^(?:credential|http|url|ssh|protocol)\.|^core\.(?:sshcommand|gitproxy|askpass)$|^remote\..+\.url$/;
const HAS_HOST = /^[^/\\]{2,}:/;

export const refOf = (channel: string, replica: string): string =>
  `refs/zaxy/${channel}/${replica}`;

/** Runs git as in the project. Where there is none, no repository around its folder counts. */
function inProject(
  repository: Repository | undefined,
  args: string[],
  options: GitOptions,
): Promise<Buffer> {
  return repository
    ? git(['-C', repository.root, ...args], options)
    : git(args, { ...options, env: { GIT_DIR: devNull } });
}

const isPath = (text: string): boolean => isAbsolute(text) || !HAS_HOST.test(text);
const mayBeName = (text: string): boolean => !/^\.|[:\\]/.test(text) && !isAbsolute(text);

function authorOf(values: ReadonlyMap<string, string>): Author {
  const { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email } = process.env;
  const account = (): string => ifPossible(() => userInfo().username) ?? '';
  return {
    name: plainName(name ?? values.get('user.name') ?? '') || plainName(account()) || 'unnamed',
    email: plainName(email ?? values.get('user.email') ?? ''),
  };
}

/** `given` is the name of one of the project's remotes, a URL or a path from `from`. */
export async function findRemote(
  repository: Repository | undefined,
  given: string,
  from: string,
  options: GitOptions,
): Promise<Remote> {
  if (!given.trim() || /^-|\p{Cc}/u.test(given))
    throw invalidRequest('That is not a git remote.', 'Give its name, its URL or its path.');
  const listed = await inProject(repository, ['config', '-z', '--list', '--show-scope'], options);
  const entries = [...String(listed).matchAll(/([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g)].map(
    ([, scope, key = '', value = '']) => ({ scope, key, value }),
  );
  const values = new Map(entries.map(({ key, value }) => [key, value]));
  const first = (key: string): string | undefined => entries.find((e) => e.key === key)?.value;
  const named = first(`remote.${given}.url`);
  if (named === undefined && /^[\w-]+$/.test(given))
    throw new ZaxyError('not_found', `There is no git remote named ${given} here.`, {
      remediation: 'Name one, or give a URL or a path, as in `zaxy sync ../memory.git`.',
    });
  const base = named === undefined ? from : (repository?.root ?? from);
  const placed = (text: string): string => (isPath(text) ? realPath(resolve(base, text)) : text);
  const url = placed(named ?? given);
  const pushUrl = placed(first(`remote.${given}.pushurl`) ?? url);
  const bare = (text: string): string => text.replace(/(?<=^https?:\/\/)[^/]*@/, '');
  return {
    name: named === undefined ? url : given,
    shown: bare(pushUrl),
    key: sha256(JSON.stringify([url, pushUrl].map((each) => bare(each).replace(/\/+$/, '')))).slice(
      0,
      16,
    ),
    url,
    pushUrl,
    config: entries
      .filter(({ scope, key }) => (scope === 'local' || scope === 'worktree') && REACHING.test(key))
      .map(({ key, value }) => [key, value]),
    objectFormat: values.get('extensions.objectformat') ?? 'sha1',
    author: authorOf(values),
  };
}

/** Asks the remote which replicas it holds. It fetches nothing. */
export async function listReplicas(
  repository: Repository | undefined,
  remote: string,
  channel: string,
  options: GitOptions,
): Promise<Listing> {
  const prefix = refOf(channel, '');
  const args = ['ls-remote', '--refs', '--', remote, `${prefix}*`];
  const lines = String(await inProject(repository, args, options)).split('\n');
  return new Map(
    lines.flatMap((line): [string, string][] => {
      const [commit = '', ref = ''] = line.trim().split('\t');
      const id = ref.slice(prefix.length);
      return ref.startsWith(prefix) && REPLICA_ID.test(id) ? [[id, commit]] : [];
    }),
  );
}

export interface Reached {
  remote: Remote;
  /** Or why the remote could not be asked. */
  listing: Listing | ZaxyError;
}

/** The two commands run at once where they can, since a sync with nothing new runs no other. */
export async function reach(
  repository: Repository | undefined,
  { given, from, channel }: { given: string; from: string; channel: string },
  options: GitOptions,
): Promise<Reached> {
  const list = (remote: string): Promise<Reached['listing']> =>
    listReplicas(repository, remote, channel, options).catch(
      (error: unknown) => error as ZaxyError,
    );
  const isRelative = isPath(given) && !isAbsolute(given) && !mayBeName(given);
  const early = isRelative ? undefined : list(given);
  const remote = await findRemote(repository, given, from, options);
  return { remote, listing: await (early && remote.name === given ? early : list(remote.name)) };
}
