// A column of secrets under its heading: CSV, Markdown, SQL, and what database shells print.
import type { Name } from './names.js';
import { endOf, matchAt, type Span } from './spans.js';
import { isCode } from './shapes.js';
import { isSecret } from './verdict.js';

const LONGEST_HEADING = 300;
const LONGEST_ROW = 2000;

const VALUES = /^[\w`", ]*\)\s*values\s*\(/i;
const CELL = /\s*(?:'((?:[^'\n]|''){0,200})'|[\w.$?:-]{1,40}(?:\(\))?)\s*(,|\)\s*,\s*\(|\))/y;

/** The secrets that an SQL `INSERT` puts into the column whose name ends at `end`. */
export function insertedSecrets(text: string, name: Name, end: number): Span[] {
  if (!/[`",)]/.test(text.charAt(end))) return [];
  const [values] = VALUES.exec(text.slice(end, end + LONGEST_HEADING)) ?? [];
  if (values === undefined) return [];
  const before = text.slice(Math.max(0, end - LONGEST_HEADING), end);
  const column = before.slice(before.lastIndexOf('(')).split(',').length - 1;
  const spans: Span[] = [];
  let cell = matchAt(CELL, text, end + values.length);
  for (let at = 0; cell; cell = cell[2] === ')' ? null : matchAt(CELL, text, endOf(cell))) {
    const [whole, value, sign] = cell;
    const start = cell.index + whole.indexOf("'") + 1;
    if (at === column && value && isSecret(value, name, 'alone'))
      spans.push([start, start + value.length]);
    at = sign === ',' ? at + 1 : 0;
  }
  return spans;
}

/** The secrets below the name that ends at `end`, if it heads a column. */
export function columnSecrets(text: string, name: Name, end: number): Span[] {
  const after = text.slice(end, end + LONGEST_HEADING);
  const lineEnd = after.indexOf('\n');
  if (lineEnd < 0 || !/^"? *[,|│\t\r\n]/.test(after)) return [];
  const reach = text.slice(Math.max(0, end - LONGEST_HEADING), end);
  const before = reach.slice(reach.lastIndexOf('\n') + 1);
  const heading = before + after.slice(0, lineEnd);
  const [divider] = /[|│\t]|,(?! )/.exec(heading.trimStart()) ?? [];
  if (divider === undefined || /[=(:;{]|,\s*$/.test(heading)) return [];
  const [column, width] = [before.split(divider).length - 1, heading.split(divider).length];

  const spans: Span[] = [];
  let start = end + lineEnd + 1;
  // Each row must hold a secret but for the first few, which keeps the time linear.
  for (let misses = 0; misses < 3 && start < text.length;) {
    const [row = ''] = text.slice(start, start + LONGEST_ROW).split('\n', 1);
    const cells = row.split(divider);
    const cell = cells.length === width ? (cells[column] ?? '') : '';
    const value = cell.trim().replace(/^(["`])(.*)\1$/, '$2');
    if (value && !isCode(value) && isSecret(value, name, 'bare')) {
      const at = start + cells.slice(0, column).join('').length + column + cell.indexOf(value);
      spans.push([at, at + value.length]);
    } else misses++;
    start += row.length + 1;
  }
  return spans;
}
