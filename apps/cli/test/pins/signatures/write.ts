// Writes the public entries, and all that their signatures reach, as one file of typings. API
// Extractor reports by package and file, so its report changes whenever a declaration moves.
import { normalize } from 'node:path';
import { format, resolveConfig } from 'prettier';
import ts from 'typescript';
import { compile, isForeign, isHidden, isTaggedInternal, placeOf, resolved } from './sources.js';

const { factory } = ts;
const HEADER = '/* eslint-disable */\n// Written by signatures.test.ts. Do not edit.\n';
const byName = (first, second) => (first.name < second.name ? -1 : +(first.name > second.name));
const isStatic = (member) => ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Static;
const statementOf = (node) => (ts.isVariableDeclaration(node) ? node.parent.parent : node);

/** Typings spell out what the source leaves to inference, and hold no bodies. */
function compileTypings(entries) {
  const { program } = compile(entries);
  const texts = new Map();
  const keep = (_path, text, _mark, _onError, [source]) =>
    texts.set(normalize(source.fileName), text);
  const { diagnostics } = program.emit(undefined, keep, undefined, true);
  if (diagnostics.length > 0)
    throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost({})));
  return compile(entries, texts);
}

/** The library that an identifier was imported from, and its name there. A global has none. */
function originOf(checker, identifier) {
  const [declaration] = checker.getSymbolAtLocation(identifier).declarations;
  const from = ts.findAncestor(declaration, ts.isImportDeclaration)?.moduleSpecifier.text;
  if (!from || ts.isNamespaceImport(declaration)) return from && { from, as: '*' };
  const as = ts.isImportClause(declaration) ? 'default' : declaration.propertyName?.text;
  return { from, as: as ?? identifier.text };
}

/** `pinned` holds the places and the exports that stay, even if they have become internal. */
export async function writeSignatures(entries, pinned) {
  const { checker, exportsOfFile } = compileTypings(entries);
  const listed = entries.toSorted(byName).map(({ name, file, isInternal }) => ({
    name,
    exported: exportsOfFile(file)
      .filter((each) => !(isInternal || each.isInternal) || pinned.has(`${name} ${each.name}`))
      .sort(byName),
  }));
  const all = listed.flatMap(({ exported }) => exported);
  const values = new Set(all.filter(({ isValue }) => isValue).map(({ symbol }) => symbol));

  /** Grows while it is printed. Two things of one name are told apart by a number. */
  const names = new Map();
  const origins = new Map();
  function nameOf(symbol, wanted = symbol.name) {
    const taken = new Set(names.values());
    let name = wanted;
    for (let count = 2; taken.has(name); count++) name = `${wanted}_${count}`;
    if (!names.has(symbol)) names.set(symbol, name);
    return names.get(symbol);
  }
  for (const { symbol } of all) nameOf(symbol);

  function reference(identifier, origin) {
    const found = checker.getSymbolAtLocation(identifier);
    const symbol = found && resolved(checker, found);
    if (!symbol?.declarations) return identifier;
    if (isForeign(symbol)) {
      origin ??= originOf(checker, identifier);
      if (!origin) return identifier;
      origins.set(symbol, origin);
      return factory.createIdentifier(nameOf(symbol, identifier.text));
    }
    const isTopLevel = ts.isSourceFile(statementOf(symbol.declarations[0]).parent);
    return isTopLevel ? factory.createIdentifier(nameOf(symbol)) : identifier;
  }

  function isPromised(member) {
    if (isTaggedInternal(member) && !pinned.has(placeOf(member))) return false;
    // No program can name a member that is keyed by a symbol of ours.
    if (member.name?.expression && ts.isIdentifier(member.name.expression)) return false;
    const isConstructor = ts.isConstructorDeclaration(member);
    if (!isConstructor && !isStatic(member)) return !isHidden(member);
    // A private constructor stays, or the class would seem to have one without parameters.
    const owner = checker.getSymbolAtLocation(member.parent.name);
    return values.has(owner) && (isConstructor || !isHidden(member));
  }

  function visit(node) {
    if (node.kind === ts.SyntaxKind.ExportKeyword) return undefined;
    if ((ts.isClassElement(node) || ts.isTypeElement(node)) && !isPromised(node)) return undefined;
    if (ts.isIdentifier(node)) return reference(node);
    if (ts.isImportTypeNode(node)) {
      const name = reference(node.qualifier, {
        from: node.argument.literal.text,
        as: node.qualifier.text,
      });
      const create = node.isTypeOf ? factory.createTypeQueryNode : factory.createTypeReferenceNode;
      return create(name, ts.visitNodes(node.typeArguments, visit));
    }
    // The keys of a table are promised, and its contents are not.
    if (node.operator === ts.SyntaxKind.KeyOfKeyword && ts.isTypeQueryNode(node.type)) {
      const keys = checker.getTypeAtLocation(node.type).getProperties().toSorted(byName);
      const literalOf = ({ name }) =>
        factory.createLiteralTypeNode(factory.createStringLiteral(name));
      if (keys.length > 0) return factory.createUnionTypeNode(keys.map(literalOf));
    }
    // A constant's value is no part of its signature: the versions of indexes must change.
    if (ts.isVariableDeclaration(node) && node.initializer) {
      const type = checker.getBaseTypeOfLiteralType(checker.getTypeAtLocation(node));
      return factory.createVariableDeclaration(
        visit(node.name),
        undefined,
        checker.typeToTypeNode(type),
      );
    }
    return ts.visitEachChild(node, visit, undefined);
  }

  const printer = ts.createPrinter({ removeComments: true });
  const print = (node) =>
    printer.printNode(ts.EmitHint.Unspecified, visit(statementOf(node)), node.getSourceFile());
  const [imports, declarations] = [[], []];
  for (const [symbol, name] of names) {
    const { from, as } = origins.get(symbol) ?? {};
    const clause = as === '*' ? `* as ${name}` : `{ ${as === name ? '' : `${as} as `}${name} }`;
    if (from) imports.push(`import type ${clause} from '${from}';`);
    else declarations.push({ name, text: symbol.declarations.map(print).join('\n') });
  }

  const namespaces = listed
    .filter(({ exported }) => exported.length > 0)
    .map(({ name: entry, exported }) => {
      const specifiers = exported.map(({ name, symbol, isValue }) => {
        const local = names.get(symbol);
        return `${isValue ? '' : 'type '}${local === name ? '' : `${local} as `}${name}`;
      });
      const id = entry.replaceAll(/\W/g, '_');
      return `declare namespace ${id} { export { ${specifiers} } }\nexport { ${id} as '${entry}' };`;
    });
  const parts = [imports.sort(), declarations.sort(byName).map(({ text }) => text), namespaces];
  return format([HEADER, ...parts.map((lines) => lines.join('\n'))].join('\n\n'), {
    ...(await resolveConfig(import.meta.filename)),
    parser: 'typescript',
    objectWrap: 'collapse',
  });
}
