import { join, normalize } from 'node:path';
import { PUBLISHED } from '@zaxy/tools/release/workspaces';
import { repositoryRoot } from '@zaxy/tools/testing';
import ts from 'typescript';

/** Each entry of each package, with its source file. */
export const ENTRIES = [...PUBLISHED].flatMap(([name, { folder, manifest }]) =>
  Object.entries(manifest.exports ?? {}).map(([path, { types }]) => ({
    name: name + path.slice(1),
    file: join(folder, types.replace(/dist(.*)\.d\.ts$/, 'src$1.ts')),
    isInternal: Boolean(manifest.zaxy?.internal) || path === './internal',
  })),
);

export const isTaggedInternal = (declaration) =>
  ts.getJSDocTags(declaration).some(({ tagName }) => tagName.text === 'internal');

export const isHidden = (declaration) =>
  Boolean(
    ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier ||
    (declaration.name && ts.isPrivateIdentifier(declaration.name)),
  );

/** Whether Node, TypeScript or a library declares it. */
export const isForeign = (symbol) =>
  symbol.declarations?.some((each) => each.getSourceFile().fileName.includes('/node_modules/'));

export const resolved = (checker, symbol) =>
  symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

/** What a module or a namespace exports. `export type` of a class gives no value. */
export function exportsOf(checker, module) {
  const values = checker.getTypeOfSymbol(module);
  return checker.getExportsOfModule(module).map((exported) => {
    const symbol = resolved(checker, exported);
    // The tag may be on the declaration, or on the line that exports it.
    const tagged = [...exported.declarations, ...(symbol.declarations ?? [])].map((each) =>
      ts.isExportSpecifier(each) ? each.parent.parent : each,
    );
    return {
      name: exported.name,
      symbol,
      isValue: Boolean(checker.getPropertyOfType(values, exported.name)),
      isInternal: tagged.some(isTaggedInternal),
    };
  });
}

const base = JSON.parse(ts.sys.readFile(join(repositoryRoot, 'tsconfig.base.json')));
const { options } = ts.convertCompilerOptionsFromJson(base.compilerOptions, repositoryRoot);
/** Libraries are most of the parsing, and are the same for every program. */
const libraries = new Map();

/** Compiles the entries from source, with `texts` in place of the files at their paths. */
export function compile(entries, texts = new Map()) {
  const settings = {
    ...options,
    noEmit: false,
    declaration: true,
    skipLibCheck: false,
    typeRoots: [join(repositoryRoot, 'node_modules/@types')],
    paths: Object.fromEntries(entries.map(({ name, file }) => [name, [file]])),
    pathsBasePath: repositoryRoot,
  };
  const host = ts.createCompilerHost(settings);
  const parse = host.getSourceFile;
  host.getSourceFile = (path, language) => {
    const text = texts.get(normalize(path));
    if (text !== undefined) return ts.createSourceFile(path, text, language);
    if (!path.includes('/node_modules/')) return parse(path, language);
    if (!libraries.has(path)) libraries.set(path, parse(path, language));
    return libraries.get(path);
  };
  const roots = [...entries.map(({ file }) => file), ...texts.keys()];
  const program = ts.createProgram(roots, settings, host);
  const checker = program.getTypeChecker();
  const exportsOfFile = (file) =>
    exportsOf(checker, checker.getSymbolAtLocation(program.getSourceFile(file)));
  return { program, checker, exportsOfFile };
}

/** Names a declaration alike in a source file and in the typings that are made from it. */
export function placeOf(node) {
  if (ts.isSourceFile(node)) return node.fileName;
  return node.name ? `${placeOf(node.parent)} ${node.name.getText()}` : placeOf(node.parent);
}
