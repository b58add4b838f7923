import { devNull, userInfo } from 'node:os';
import { isAbsolute } from 'node:path';
import { ifPossible, invalidRequest, sha256, toZaxyError, ZaxyError } from '@zaxy/eventloom';
import type { Repository } from '@zaxy/workspace';
import { REPLICA_ID } from '../chain/key.js';
import { plainName, type Author } from '../chain/manifest.js';
import {
  fromFolder,
  isPath,
  repositoryAt,
  rewritten,
  withoutCredentials,
  type Config,
} from './address.js';
import { git, type GitOptions } from './run.js';

export interface Remote {
  /** What finds it again from any folder of the workspace: its name, or its address. */
  name: string;
  /** Its address, without credentials. */
  shown: string;
  /** Settings go by the address, since a name may come to mean another place. */
  key: string;
  /** Set if pushes go to another repository than fetches come from. */
  pushesTo: string | undefined;
  /** The project's own git settings that bear on reaching it, with the remote as `STORE_REMOTE`. */
  config: Config;
  /** The project's hash function, which an empty remote is taken to share. */
  objectFormat: string;
  author: Author;
}

/** The commit of each replica, by its id. */
export type Listing = Map<string, string>;

const REACHING =
  /^(?:credential|http|url|ssh|protocol)\.|^core\.(?:sshcommand|gitproxy|askpass)$|^remote\..+\.url$/;
const OF_REMOTE = ['proxy', 'proxyauthmethod', 'uploadpack', 'receivepack', 'vcs'];

/** A name that none of the user's own settings is likely to be for. */
export const STORE_REMOTE = 'zaxy-sync';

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
  // A key with no value is a switch that is on.
  const entries = [...String(listed).matchAll(/([^\0]*)\0([^\n\0]*)(?:\n([^\0]*))?\0/g)].map(
    ([, scope, key = '', value = 'true']) => ({ scope, pair: [key, value] as Config[number] }),
  );
  const all = entries.map(({ pair }) => pair);
  const own = (name: string): string | undefined =>
    all.find(([key]) => key === `remote.${given}.${name}`)?.[1];
  const named = own('url');
  if (named === undefined && /^[\w-]+$/.test(given))
    throw new ZaxyError('not_found', `This memory has no git remote named ${given}.`, {
      remediation: `${repository ? 'Name one, or give' : 'Give'} a URL or a path, such as ../memory.git.`,
    });
  const base = named === undefined ? from : (repository?.root ?? from);
  const [url, stated] = [fromFolder(named ?? given, base), own('pushurl')];
  const pushurl = stated && fromFolder(stated, base);
  const plainly = (address: string): string => rewritten(address, all, 'insteadof') ?? address;
  const source = plainly(url);
  const target = pushurl ? plainly(pushurl) : (rewritten(url, all, 'pushinsteadof') ?? source);
  const places = [source, target].map(repositoryAt);
  const ofRemote = {
    url,
    pushurl,
    ...Object.fromEntries(OF_REMOTE.map((name) => [name, own(name)])),
  };
  const values = new Map(all);
  return {
    name: named === undefined ? url : given,
    shown: withoutCredentials(target),
    key: sha256(JSON.stringify(places)).slice(0, 16),
    pushesTo: places[0] === places[1] ? undefined : target,
    config: [
      ...entries
        .filter(
          ({ scope, pair: [key] }) =>
            (scope === 'local' || scope === 'worktree') && REACHING.test(key),
        )
        .map(({ pair }) => pair),
      ...Object.entries(ofRemote).flatMap(([name, value]): Config =>
        value ? [[`remote.${STORE_REMOTE}.${name}`, value]] : [],
      ),
    ],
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

/** `self` is the id of the replica that asks. */
export async function reach(
  repository: Repository | undefined,
  { given, from, channel, self }: { given: string; from: string; channel: string; self: string },
  options: GitOptions,
): Promise<Reached> {
  const list = (remote: string): Promise<Reached['listing']> =>
    listReplicas(repository, remote, channel, options).catch(toZaxyError);
  // The two commands run at once where they can, since a sync with nothing new runs no other.
  const isRelative = isPath(given) && !isAbsolute(given) && !mayBeName(given);
  const early = isRelative ? undefined : list(given);
  const remote = await findRemote(repository, given, from, options);
  const listing = await (early && remote.name === given ? early : list(remote.name));
  if (!remote.pushesTo || listing instanceof ZaxyError) return { remote, listing };
  // Its own ref is where it pushes. If that cannot be reached, the push says so.
  const there = await list(remote.pushesTo);
  const commit = there instanceof ZaxyError ? undefined : there.get(self);
  if (commit) listing.set(self, commit);
  else listing.delete(self);
  return { remote, listing };
}
