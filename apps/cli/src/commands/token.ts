import type { TokenInfo } from '@zaxy/memory';
import type { Command } from 'commander';
import { memoryCommand, withMemory, type CommonFlags } from '../command.js';
import { oneLine, report, say } from '../output.js';

interface CreateFlags extends CommonFlags {
  namespace: string[];
  readOnly?: boolean;
  readWrite?: boolean;
  name?: string;
}

function describe({ id, name, namespaces, read_only, revoked_at }: TokenInfo): string {
  const state = revoked_at ? 'revoked' : read_only ? 'read-only' : 'read-write';
  return `${id}  ${state.padEnd(10)}  ${namespaces.join(',')}  ${oneLine(name ?? '')}`.trimEnd();
}

function addNamespaces(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((each) => each.trim())];
}

export function addToken(program: Command): void {
  const token = program.command('token').description("manage the remote server's client tokens");

  const create = memoryCommand(
    token,
    'create',
    'create an access token for some sessions, and print it once',
  );
  create
    .requiredOption(
      '--namespace <id>',
      'a session that the token may use, or a prefix such as "team-*"; may be repeated',
      addNamespaces,
    )
    .option('--read-only', 'allow only the tools that read')
    .addOption(
      create.createOption('--read-write', 'allow writing too (default)').conflicts('readOnly'),
    )
    .option('--name <text>', 'a label, such as who uses the token')
    .action((flags: CreateFlags) =>
      withMemory(flags, async ({ tokens }) => {
        const { namespace: namespaces, readOnly, name } = flags;
        const created = await tokens.create({ namespaces, readOnly, name });
        if (!flags.json) say(`${describe(created)}\nKeep the token: it cannot be shown again.`);
        report(flags, created, ({ token: secret }) => secret);
      }),
    );

  memoryCommand(token, 'list', 'list the tokens and their ids').action((flags: CommonFlags) =>
    withMemory(flags, async ({ tokens }) =>
      report(flags, { tokens: await tokens.list() }, ({ tokens: all }) =>
        all.length > 0 ? all.map(describe) : 'No tokens yet. Run `zaxy token create`.',
      ),
    ),
  );

  memoryCommand(token, 'revoke', 'revoke a token; running servers stop accepting it too')
    .argument('<id>', "the token's id, from `zaxy token list`")
    .action((id: string, flags: CommonFlags) =>
      withMemory(flags, async ({ tokens }) => report(flags, await tokens.revoke(id), describe)),
    );
}
