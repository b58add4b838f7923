import { existsSync } from 'node:fs';
import type { HookClient } from '@zaxy/capture';
import { clientOf, handlersIn, hooksOf } from '@zaxy/capture/internal';
import { realPath, type Settings } from '@zaxy/workspace';
import { hostOf } from '../base/host.js';
import { readToml } from '../base/toml.js';

/** Undefined if the client would run all of Zaxy's hooks in `text`, which is the file at `path`. */
export async function lackOfTrust(
  settings: Settings,
  client: HookClient,
  { path, text }: { path: string; text: string },
): Promise<{ message: string; fix: string } | undefined> {
  const { trust } = hooksOf(client);
  if (!trust) return undefined;
  const file = trust.file(hostOf(settings));
  // The client does not start with a file that it cannot parse, and says so itself.
  const trusted = existsSync(file) ? await readToml(file).catch(() => ({})) : {};
  const handlers = await handlersIn(path, text);
  const skipped = handlers
    .filter(
      (handler) => ![path, realPath(path)].some((each) => trust.allows(trusted, each, handler)),
    )
    .map(({ event }) => event);
  if (skipped.length === 0) return undefined;
  const { title } = clientOf(client);
  const message =
    skipped.length === handlers.length
      ? `${title} does not trust Zaxy's hooks, so it records and recalls nothing.`
      : `${title} does not trust Zaxy's hooks for ${skipped.join(', ')}, and skips them.`;
  return { message, fix: trust.howToGrant };
}
