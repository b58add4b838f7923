import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import ts from 'typescript';
import { Comparison, GETS, GIVES } from './compare.js';
import { compile, exportsOf } from './sources.js';
import { writeSignatures } from './write.js';

const { SymbolFlags } = ts;

/** Each pinned export, with today's of the same entry and name. */
function pairsOf(entries, fixture, { checker, exportsOfFile }) {
  return exportsOfFile(fixture).flatMap(({ name: entry, symbol }) => {
    const file = entries.find(({ name }) => name === entry)?.file;
    const today = file ? exportsOfFile(file) : [];
    return exportsOf(checker, symbol).map((was) => ({
      path: `${entry} ${was.name}`,
      was,
      is: today.find(({ name }) => name === was.name),
    }));
  });
}

function compareWith(fixture, entries, namesOnly) {
  const compiled = compile(entries, new Map([[fixture, readFileSync(fixture, 'utf8')]]));
  const { program, checker } = compiled;
  // A name that does not resolve would pin nothing.
  const errors = program.getSemanticDiagnostics(program.getSourceFile(fixture));
  if (errors.length > 0) throw new Error(ts.formatDiagnostics(errors, ts.createCompilerHost({})));

  const pairs = pairsOf(entries, fixture, compiled);
  const typeOf = ({ symbol }) => checker.getDeclaredTypeOfSymbol(symbol);
  const valueOf = ({ symbol }) => checker.getTypeOfSymbol(symbol);
  const isType = (exported) => exported?.symbol.flags & SymbolFlags.Type;
  const types = pairs.filter(({ was, is }) => isType(was) && isType(is));
  const comparison = new Comparison(
    checker,
    new Map(types.map(({ path, was, is }) => [typeOf(was), { path, today: typeOf(is) }])),
  );

  const ofValues = pairs.flatMap(({ path, was, is }) => {
    if (!is || (isType(was) && !isType(is))) return [`${path} is gone`];
    if (!was.isValue) return [];
    if (!is.isValue) return [`${path} is no longer a value`];
    if (!namesOnly.includes(path)) return comparison.breaks(valueOf(was), valueOf(is), GETS, path);
    return valueOf(was)
      .getProperties()
      .filter(({ name }) => !valueOf(is).getProperty(name))
      .map(({ name }) => `${path}.${name} is gone`);
  });
  const ofType = ({ path, was, is }, flows) =>
    [...flows].flatMap((flow) => comparison.breaks(typeOf(was), typeOf(is), flow, path));
  // A program may implement or call an interface with methods, whatever our functions do with it.
  const ofContracts = types
    .filter(({ was }) => was.symbol.flags & SymbolFlags.Interface)
    .filter(({ was }) =>
      typeOf(was)
        .getProperties()
        .some(({ flags }) => flags & SymbolFlags.Method),
    )
    .flatMap((pair) => ofType(pair, [GETS, GIVES]));
  // Other types flow as they do in the signatures above. An instance always comes from us.
  const flowsOf = (was) =>
    (was.symbol.flags & SymbolFlags.Class ? undefined : comparison.flows.get(typeOf(was))) ?? [
      GETS,
    ];
  const ofTypes = types.flatMap((pair) => ofType(pair, flowsOf(pair.was)));
  const breaks = [...ofValues, ...ofContracts, ...ofTypes];
  const pinned = new Set([...pairs.map(({ path }) => path), ...comparison.places]);
  return { breaks: [...new Set(breaks)].sort(), pinned };
}

/**
 * Lists what would break a program that was written against the fixture. `update` pins today's
 * entries instead, but only if nothing would. `namesOnly` lists tables whose keys alone count.
 */
export async function brokenSignatures(fixture, entries, { update = false, namesOnly = [] } = {}) {
  const { breaks = [], pinned = new Set() } =
    update && !existsSync(fixture) ? {} : compareWith(fixture, entries, namesOnly);
  if (update && breaks.length === 0) writeFileSync(fixture, await writeSignatures(entries, pinned));
  return breaks;
}
