import { sha256 } from '@zaxy/eventloom';
import type { Handler } from '../../config/hook-entry.js';
import { objectOf } from '../../input/values.js';
import type { HookTrust } from '../descriptor.js';
import { codexUserConfig } from './folders.js';

const snakeCase = (event: string): string => event.replace(/(?<=.)(?=[A-Z])/g, '_').toLowerCase();

/** As Codex hashes a handler: with its defaults filled in, and with keys in this, sorted, order. */
function hashOf({ event, matcher, fields }: Handler): string {
  const { async = false, command, statusMessage, type } = fields;
  const timeout = fields.timeout ?? (event === 'SessionEnd' ? 1 : 600);
  const hooks = [{ async, command, statusMessage, timeout, type }];
  return `sha256:${sha256(JSON.stringify({ event_name: snakeCase(event), hooks, matcher }))}`;
}

export const codexTrust: HookTrust = {
  file: codexUserConfig,
  allows(config, path, handler) {
    const key = `${path}:${snakeCase(handler.event)}:${handler.group}:${handler.index}`;
    const state = objectOf(objectOf(objectOf(config.hooks).state)[key]);
    return state.enabled !== false && state.trusted_hash === hashOf(handler);
  },
  howToGrant: "Start `codex`, open /hooks, and trust Zaxy's hooks.",
};
