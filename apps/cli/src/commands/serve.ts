import type { Command } from 'commander';
import { memoryCommand, withMemory, type CommonFlags } from '../command.js';
import { VERSION } from '../version.js';

export function addServe(program: Command): void {
  memoryCommand(program, 'serve', 'serve memory to an agent over MCP').action(
    async (flags: CommonFlags) => {
      const { serveStdio } = await import('@zaxy/mcp-server');
      // Claude Code says which project it runs in, wherever it starts the server.
      const options = { source: 'mcp', longLived: true, cwd: process.env.CLAUDE_PROJECT_DIR };
      await withMemory(flags, (memory) => serveStdio(memory, { version: VERSION }), options);
    },
  );
}
