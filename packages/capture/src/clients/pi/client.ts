import { joinOn } from '../../host.js';
import { pluginHooks } from '../common/plugin.js';
import type { ClientDescriptor } from '../descriptor.js';
import { PI_EXTENSION } from './extension.js';
import { piFolders, piHome } from './folders.js';
import { piHooks } from './hook.js';
import { piFormat } from './transcript.js';

export const pi = {
  id: 'pi',
  title: 'pi',
  signs: ['.pi'],
  hooks: {
    dialect: piHooks,
    home: piHome,
    settings: (host) =>
      pluginHooks('pi', joinOn(host, piHome(host), 'extensions', 'zaxy.js'), PI_EXTENSION),
  },
  transcripts: { format: piFormat, folders: piFolders, forksRepeatRecords: true },
} as const satisfies ClientDescriptor;
