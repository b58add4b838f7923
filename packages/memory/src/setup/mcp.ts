import { existsSync } from 'node:fs';
import { mcpConfig, type ConfigFile, type McpClient } from '@zaxy/capture';
import { readTextFile } from '../settings/env-file.js';
import type { Settings } from '../settings/settings.js';
import { hostOf } from './host.js';
import { serverWords } from './installation.js';

export function mcpFile(client: McpClient, settings: Settings): ConfigFile {
  const file = mcpConfig(client, hostOf(settings));
  const commented = `${file.path}c`;
  return client === 'opencode' && existsSync(commented) ? { ...file, path: commented } : file;
}

/** A user's file has one entry, which may be another project's. */
export async function servesWorkspace(file: ConfigFile, settings: Settings): Promise<boolean> {
  if (!existsSync(file.path)) return false;
  const text = readTextFile(file.path);
  // A file that has nothing of Zaxy's need not be one that Zaxy can parse.
  if (!text.includes('zaxy')) return false;
  if (file.scope !== 'user') return true;
  return serverWords((await file.find(text)) ?? {}).includes(settings.eventloomPath);
}
