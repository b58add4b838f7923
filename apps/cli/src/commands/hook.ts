import { HOOK_CLIENTS, HOOK_TRIGGERS } from '@zaxy/memory';
import type { Command } from 'commander';
import { sessionCommand } from '../command.js';
import { EVENT_FLAGS } from '../hook/flags.js';

/** Only their help is here: `bin/zaxy.js` hands these two to their own bundle. */
export function addHooks(program: Command): void {
  sessionCommand(
    program,
    'hook',
    "handle an agent's hook: record the JSON event on stdin, and print relevant memory",
  )
    .option('--client <name>', `the agent that runs the hook: ${HOOK_CLIENTS.join(', ')}`)
    .option('--plugin', 'do nothing where `zaxy init` has installed hooks for that agent');
  const event = sessionCommand(
    program,
    'hook-event',
    'record one event from your own script or tool',
  ).argument('<trigger>', 'the kind of event; see the list below');
  event.addHelpText('after', `\nTriggers: ${HOOK_TRIGGERS.join(', ')}`);
  for (const [name, help] of Object.entries(EVENT_FLAGS)) event.option(`--${name} <value>`, help);
}
