import { join } from 'node:path';
import { ERROR_CODES } from '@zaxy/eventloom';
import { connectMcp } from '@zaxy/tools/cli';
import { PUBLISHED } from '@zaxy/tools/release/workspaces';
import { repositoryRoot, scratchDir } from '@zaxy/tools/testing';
import ts from 'typescript';
import { it, onTestFinished, vi } from 'vitest';
import { expectPinned } from './pin.js';

/** The public members of a class or an interface. */
function membersOf(checker, symbol) {
  if (!(symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface))) return [];
  return checker
    .getPropertiesOfType(checker.getDeclaredTypeOfSymbol(symbol))
    .filter(({ name, declarations: [declaration] = [] }) => {
      if (!declaration || name.startsWith('__@')) return false;
      const isHidden =
        ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier;
      return !isHidden && !declaration.getSourceFile().fileName.includes('/node_modules/');
    })
    .map(({ name, flags }) => `${name}${flags & ts.SymbolFlags.Optional ? '?' : ''}`);
}

it("keeps each package's exports, with their members", () => {
  const entries = [...PUBLISHED].flatMap(([name, { folder, manifest }]) =>
    Object.entries(manifest.exports ?? {}).map(([path, { types }]) => ({
      name: name + path.slice(1),
      file: join(folder, types.replace('dist', 'src').replace('.d.ts', '.ts')),
    })),
  );
  const sources = [...PUBLISHED.values()].flatMap(({ folder }) =>
    ts.sys.readDirectory(join(folder, 'src'), ['.ts'], ['**/*.test.ts']),
  );
  const base = JSON.parse(ts.sys.readFile(join(repositoryRoot, 'tsconfig.base.json')));
  // Only our own files are read, which takes a fraction of the time.
  const program = ts.createProgram(sources, {
    module: ts.ModuleKind.NodeNext,
    noResolve: true,
    lib: ['lib.es5.d.ts'],
    pathsBasePath: repositoryRoot,
    paths: base.compilerOptions.paths,
  });
  const checker = program.getTypeChecker();
  const lines = entries.flatMap(({ name, file }) =>
    checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)))
      .flatMap((exported) => {
        const isAlias = exported.flags & ts.SymbolFlags.Alias;
        const symbol = isAlias ? checker.getAliasedSymbol(exported) : exported;
        const isValue =
          symbol.flags & ts.SymbolFlags.Value &&
          !exported.declarations.some(ts.isTypeOnlyExportDeclaration);
        const line = `${name} ${exported.name}`;
        const members = membersOf(checker, symbol).map((member) => `${line}.${member}`);
        return [line, ...(isValue ? [`${line} is a value`] : []), ...members];
      }),
  );
  expectPinned('exports', lines);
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
