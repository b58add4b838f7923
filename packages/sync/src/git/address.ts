import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { realPath } from '@zaxy/workspace';

export type Config = [key: string, value: string][];

export const isPath = (address: string): boolean =>
  isAbsolute(address) || !/^[^/\\]{2,}:/.test(address);

export function fromFolder(address: string, folder: string): string {
  if (!isPath(address)) return address;
  return realPath(
    /^~[/\\]/.test(address) ? join(homedir(), address.slice(2)) : resolve(folder, address),
  );
}

export const withoutCredentials = (address: string): string =>
  address.replace(/(?<=^https?:\/\/)[^/]*@/, '');

/** What git makes of an address under its `insteadOf` or `pushInsteadOf`. Undefined if none applies. */
export function rewritten(
  address: string,
  config: Config,
  rule: 'insteadof' | 'pushinsteadof',
): string | undefined {
  const [longest] = config
    .filter(
      ([key, start]) =>
        key.startsWith('url.') && key.endsWith(`.${rule}`) && address.startsWith(start),
    )
    .sort(([, a], [, b]) => b.length - a.length);
  return (
    longest && longest[0].slice('url.'.length, -rule.length - 1) + address.slice(longest[1].length)
  );
}

/** The repository that an address leads to, whichever protocol and spelling it uses. */
export function repositoryAt(address: string): string {
  const path = address.replace(/^file:\/\//, '');
  if (isPath(path)) return realPath(path);
  const [, host = '', way = address] =
    /^(?:\w+:\/\/)?(?:[^/@]*@)?([^/:]+)(?::\d+(?=\/))?[:/]+(.*)$/.exec(address) ?? [];
  return `${host.toLowerCase()}/${way.replace(/(?:\.git)?\/*$/, '')}`;
}
