import ts from 'typescript';
import { compile, isForeign, isHidden, isTaggedInternal } from './sources.js';

/** The public members of a class or an interface. */
function membersOf(checker, symbol) {
  if (!(symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface))) return [];
  return checker
    .getPropertiesOfType(checker.getDeclaredTypeOfSymbol(symbol))
    .filter((member) => member.declarations && !member.name.startsWith('__@'))
    .filter((member) => !isHidden(member.declarations[0]) && !isForeign(member));
}

/** A line for each export and each of its members. */
export function exportLines(entries) {
  const { checker, exportsOfFile } = compile(entries);
  const lines = { promised: [], internal: [] };
  const add = (line, isInternal) => lines[isInternal ? 'internal' : 'promised'].push(line);
  for (const entry of entries) {
    for (const exported of exportsOfFile(entry.file)) {
      const line = `${entry.name} ${exported.name}`;
      const isInternal = entry.isInternal || exported.isInternal;
      add(line, isInternal);
      if (exported.isValue) add(`${line} is a value`, isInternal);
      for (const { name, flags, declarations } of membersOf(checker, exported.symbol)) {
        const mark = flags & ts.SymbolFlags.Optional ? '?' : '';
        add(`${line}.${name}${mark}`, isInternal || declarations.some(isTaggedInternal));
      }
    }
  }
  return lines;
}
