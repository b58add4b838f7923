import { ERROR_CODES } from '@zaxy/eventloom';
import { connectMcp } from '@zaxy/tools/cli';
import { scratchDir } from '@zaxy/tools/testing';
import { it, onTestFinished, vi } from 'vitest';
import { expectPinned } from './pin.js';
import { exportLines } from './signatures/names.js';
import { ENTRIES } from './signatures/sources.js';

it("keeps each package's exports, with their members", () => {
  const { promised, internal } = exportLines(ENTRIES);
  expectPinned('exports', promised, internal);
});

it('keeps the error codes', () => expectPinned('error-codes', ERROR_CODES));

it('keeps the MCP tools and their arguments', async () => {
  const { client, close } = await connectMcp({ cwd: scratchDir() });
  onTestFinished(close);
  const { tools } = await client.listTools();
  const lines = tools.flatMap(({ name, inputSchema: { properties, required = [] } }) => [
    `${name} requires [${required.toSorted()}]`,
    ...Object.entries(properties).flatMap(([argument, { type, items, enum: values = [] }]) => [
      `${name} ${argument}: ${items ? `${items.type}[]` : type}`,
      ...values.map((value) => `${name} ${argument} = ${value}`),
    ]),
  ]);
  expectPinned('tools', lines);
});

function linesOfCommand(command, parent = '') {
  const name = `${parent}${command.name()}`;
  const mandatory = command.options.filter((option) => option.mandatory).map(({ long }) => long);
  const positionals = command.registeredArguments;
  return [
    `${name} requires [${[positionals.filter(({ required }) => required).length, ...mandatory]}]`,
    ...positionals.map(({ variadic }, at) => `${name} <${at + 1}${variadic ? '...' : ''}>`),
    ...command.aliases().map((alias) => `${name} is also ${alias}`),
    ...command.options.flatMap(({ short, long, required, argChoices = [] }) => [
      `${name} ${long}${required ? ' <value>' : ''}`,
      ...(short ? [`${name} ${long} is also ${short}`] : []),
      ...argChoices.map((choice) => `${name} ${long} = ${choice}`),
    ]),
    ...command.commands.flatMap((child) => linesOfCommand(child, `${name} `)),
  ];
}

it('keeps the commands and their flags', async () => {
  vi.stubGlobal('ZAXY_VERSION', '0.0.0');
  const { createProgram } = await import('../../src/program.js');
  expectPinned('commands', linesOfCommand(createProgram()));
});
