import { ZaxyError } from '@zaxy/eventloom';
import {
  channelOf,
  findRemote,
  listReplicas,
  readChoices,
  Replica,
  repositoryOf,
} from '@zaxy/sync';
import type { Choices, Remote } from '@zaxy/sync';
import type { Settings } from '@zaxy/workspace';
import type { SessionContext } from '../context/context.js';

export interface AutoSync {
  /** Its address, without credentials. */
  remote: string;
  auto: boolean;
  /** Until the user agrees to a first publication, a sync in the background only receives. */
  agreed: boolean;
}

const USUAL_REMOTE = 'origin';
const NOTICE_LIMIT_MS = 4000;

/** The folder from which a remote's path starts. */
export const typedIn = ({ isPersonal, cwd }: Settings): string =>
  isPersonal ? process.cwd() : cwd;

export function channelFor({ services: { settings }, id }: SessionContext): string {
  return channelOf(settings, id === settings.defaultSession() ? undefined : id);
}

/** How many replicas `origin` has, for a session that has never synced. It asks for a list, and fetches nothing. */
export async function countUnseenReplicas(context: SessionContext): Promise<number> {
  const { settings } = context.services;
  const repository = repositoryOf(settings);
  if (!repository || readChoices(settings, context.id)) return 0;
  const options = { unattendedFor: NOTICE_LIMIT_MS };
  try {
    await findRemote(repository, USUAL_REMOTE, settings.cwd, options);
    return (await listReplicas(repository, USUAL_REMOTE, channelFor(context), options)).size;
  } catch (error) {
    // Having no remote, or no network, is no fault of whoever only sets up a memory.
    if (error instanceof ZaxyError) return 0;
    throw error;
  }
}

/** Runs `use` on the remote that was given, or `origin`, or else the only one used before. */
export async function withRemoteName<T>(
  given: string | undefined,
  choices: Choices | undefined,
  use: (name: string) => Promise<T>,
): Promise<T> {
  try {
    return await use(given ?? USUAL_REMOTE);
  } catch (error) {
    const [only, other] = Object.values(choices?.remotes ?? {});
    const isUnknown = error instanceof ZaxyError && error.code === 'not_found';
    if (given === undefined && isUnknown && only && !other) return use(only.name);
    throw error;
  }
}

/** Turns syncing at a conversation's start and end on or off. It reaches no remote. */
export async function setAutoSync(
  { services: { settings }, id }: SessionContext,
  auto: boolean,
  given: string | undefined,
): Promise<AutoSync[]> {
  const known = readChoices(settings, id);
  if (!auto && !known) return [];
  const find = (name: string): Promise<Remote> =>
    findRemote(repositoryOf(settings), name, typedIn(settings), {});
  const remote = auto || given !== undefined ? await withRemoteName(given, known, find) : undefined;
  const replica = await Replica.open(settings, id);
  try {
    const chosen = remote ? [replica.choicesFor(remote)] : Object.values(replica.choices.remotes);
    for (const each of chosen) each.isAuto = auto;
    replica.save();
    return chosen.map(({ shown, sends }) => ({ remote: shown, auto, agreed: sends !== undefined }));
  } finally {
    replica.close();
  }
}
