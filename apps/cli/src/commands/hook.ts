import { HOOK_CLIENTS, HOOK_TRIGGERS } from '@zaxy/memory';
import type { Command } from 'commander';
import { sessionCommand } from '../command.js';
import { EVENT_FLAGS } from '../hook/flags.js';

/** Only their help is here: `bin/zaxy.js` hands these two to their own bundle. */
export function addHooks(program: Command): void {
  sessionCommand(program, 'hook', "record and recall for a client's hook; reads its JSON").option(
    '--client <name>',
    HOOK_CLIENTS.join(' or '),
  );
  const event = sessionCommand(program, 'hook-event <trigger>', 'record one event, from any tool');
  event.addHelpText('after', `\nTriggers: ${HOOK_TRIGGERS.join(', ')}`);
  for (const [name, help] of Object.entries(EVENT_FLAGS)) event.option(`--${name} <value>`, help);
}
