import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from '@zaxy/tools/testing';
import { describe, expect, it } from 'vitest';
import { brokenSignatures } from './check.js';
import { exportLines } from './names.js';

/** Packages of one file each, by name. Those whose name starts with `inner` are internal. */
function packages(folder, sources) {
  return Object.entries(sources).map(([name, text]) => {
    const file = join(folder, `${name}.ts`);
    writeFileSync(file, `${text}\nexport {};`);
    return { name, file, isInternal: name.startsWith('inner') };
  });
}

async function release(sources) {
  const folder = scratchDir();
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  const fixture = join(folder, 'signatures.d.ts');
  const check = (today, options?) => brokenSignatures(fixture, packages(folder, today), options);
  await check(sources, { update: true });
  return { check, pins: () => readFileSync(fixture, 'utf8') };
}

const takes = (type) => `export function f(a: ${type}): void {}`;
const gives = (type) => `export declare function f(): ${type};`;
const options = (fields) => `interface Options { ${fields} } ${takes('Options')}`;
const keys = (table) => `const TABLE = { ${table} }; ${takes('keyof typeof TABLE')}`;
const store = (members) => `export interface Store { ${members} }`;
const box = (members) => `export class Box { private own = 1; ${members} }`;
const typeOnly = (members) => `class Box { ${members} } export type { Box };`;
const context = 'class Context { private own = 1; paths = { root: "", log: "" } }';

/** What was released, what it has become, and what the message must hold. */
const BREAKS = {
  lostExport: [takes('string'), '', 'f is gone'],
  lostValue: [box(''), typeOnly(''), 'Box is no longer a value'],
  parameter: [takes('string'), takes('number'), 'f(a) was string, and is number'],
  narrowed: [takes('string | number'), takes('string'), 'f(a) was'],
  newParameter: [takes('string'), takes('string, b: number'), 'f(b) must now be given'],
  lostParameter: [takes('string, b?: number'), takes('string'), 'f(b) is gone'],
  lostDefault: [takes('number = 1'), takes('number'), 'f(a) must now be given'],
  lostChoice: [takes('"a" | "b"'), takes('"a" | "c"'), 'f(a) was'],
  mutableList: [takes('readonly string[]'), takes('string[]'), 'f(a) was'],
  result: [gives('Promise<string[]>'), gives('Promise<number[]>'), 'f()[] was string'],
  nowAsync: [gives('string'), gives('Promise<string>'), 'f() was string'],
  nowNull: [gives('{ a: string }'), gives('{ a: string } | null'), 'f() was'],
  nowOptional: [gives('{ a: string }'), gives('{ a?: string }'), 'f().a was string'],
  unresolved: [gives('string'), `import { T } from 'absent'; ${gives('T')}`, 'f() was string'],
  tuple: [gives('[string, number]'), gives('[number, string]'), 'f()[] was string'],
  record: [gives('Record<string, string>'), gives('Record<string, 1>'), 'f()[] was string'],
  variant: [gives('{ k: "a"; n: 1 } | { k: "b" }'), gives('{ k: "a" } | { k: "b" }'), 'f()'],
  library: [takes('Uint8Array'), takes('Buffer'), 'f(a) was Uint8Array'],
  field: [options('n?: number'), options('n?: string'), 'f(a).n was'],
  unusedType: ['export type Row = { n: number }', 'export type Row = { n: string }', 'Row.n was'],
  givenClass: [box('n = 1') + takes('Box'), box('') + takes('Box'), 'Box.n is gone'],
  otherResult: [`${store('n: 1')} ${gives('Store')}`, `${store('n: 1')} ${gives('1')}`, 'f() was'],
  lostKey: [keys('a: 1, b: 1'), keys('a: 1'), 'f(a) was'],
  lostField: [options('m?: 1; n?: number'), options('m?: 1'), 'f(a).n is gone'],
  newField: [options('m?: 1'), options('m?: 1; n: number'), 'f(a).n must now be given'],
  callback: [takes('(n: 1) => void'), takes('(n: 1 | 2) => void'), 'f(a)(n) was 1'],
  newMethod: [store('get(): 1'), store('get(): 1; put(): 1'), 'Store.put must now be given'],
  implementer: [store('get(k: 1): 1'), store('get(k: 1 | 2): 1'), 'Store.get(k) was 1'],
  method: [box('put(k: 1 | 2) {}'), box('put(k: 1) {}'), 'Box.put(k) was'],
  inferred: [box('size = 1'), box('size = "1"'), 'Box.size was number'],
  nowPrivate: [box('size = 1'), box('private size = 1'), 'Box.size is gone'],
  lostStatic: [box('static open() {}'), box(''), 'Box.open is gone'],
  construction: [box(''), box('constructor(n: 1) {}'), 'Box(n) must now be given'],
  bound: ['export function f<T>(a: T) {}', 'export function f<T extends 1>(a: T) {}', 'f(a)<T>'],
  guard: [
    'export declare function f(a: unknown): a is 1',
    'export declare function f(a: unknown): boolean',
    'f()',
  ],
};

const ADDITIONS = {
  newExport: [takes('string'), `${takes('string')} export const n = 1;`],
  optionalParameter: [takes('string'), takes('string, b = 1')],
  widened: [takes('string[]'), takes('readonly string[] | string')],
  optionalField: [options('m: 1'), options('m?: 1; n?: number')],
  resultField: [gives('{ a: 1 } | undefined'), gives('{ a: 1; b: 2 } | undefined')],
  newChoice: [gives('"a" | "b"'), gives('"a" | "b" | "c"')],
  longerList: ['export const L = ["a", "b"] as const', 'export const L = ["a", "c", "b"] as const'],
  version: ['export const VERSION = "1"', 'export const VERSION = "2"'],
  optionalMethod: [store('get(): 1'), store('get(k?: 1): 1; put?(): 1')],
  classMember: [box('') + takes('Box'), box('size = 1') + takes('Box')],
  privateMember: [box('private a = 1; #b = 1'), box('private a = ""')],
  typeOnlyConstructor: [typeOnly('constructor(a: 1) {}'), typeOnly('constructor(a: 2, b: 2) {}')],
  renamed: [
    `interface Tree { below: Tree[] } ${gives('Tree')}`,
    `type Node = { below: Node[] }; ${gives('Node')}`,
  ],
  callbackField: [
    `export ${options('on?: (e: { a: 1 }) => void')}`,
    `export ${options('on?: (e: { a: 1; b: 1 }) => void')}`,
  ],
  needsLess: [context + takes('Context'), context + takes('{ paths: { root: string } }')],
};

const column = (cases, at) =>
  Object.fromEntries(Object.entries(cases).map(([name, texts]) => [name, texts[at]]));

describe('the check of signatures', () => {
  it('names the export of each break, and refuses to pin it', async () => {
    const { check, pins } = await release(column(BREAKS, 0));
    expect(await check(column(BREAKS, 0))).toEqual([]);
    const before = pins();
    const breaks = await check(column(BREAKS, 1), { update: true });
    for (const [name, [, , message]] of Object.entries(BREAKS))
      expect.soft(breaks).toContainEqual(expect.stringContaining(`${name} ${message}`));
    expect(pins()).toBe(before);
  });

  it('lets additions pass, and holds them once they are pinned', async () => {
    const { check } = await release(column(ADDITIONS, 0));
    expect(await check(column(ADDITIONS, 1), { update: true })).toEqual([]);
    expect(await check(column(ADDITIONS, 0))).toContain('newExport n is gone');
  });

  it('writes the same pins when a declaration moves to an internal package', async () => {
    const declared = `${box('constructor(options: Options) {}')} interface Options { n: number }`;
    const { check, pins } = await release({ shop: declared });
    const before = pins();
    const moved = { shop: `export { Box } from 'inner';`, inner: `${declared} ${gives('1')}` };
    expect(await check(moved, { update: true })).toEqual([]);
    expect(pins()).toBe(before);
    expect(await check({ ...moved, inner: declared.replace('number', 'string') })).toEqual([
      'shop Box(options).n was number, and is string',
    ]);
  });

  it('pins nothing new that is internal, and keeps what became so', async () => {
    const { check, pins } = await release({ shop: box('old() {}') + gives('1') });
    const before = pins();
    const tag = '\n/** @internal */\n';
    const shop = `${box(`${tag}old() {} ${tag}young() {}`)} ${tag}${gives('1')} ${tag}export const n = 1;`;
    expect(await check({ shop }, { update: true })).toEqual([]);
    expect(pins()).toBe(before);
    expect(exportLines(packages(scratchDir(), { shop, inner: store('') }))).toEqual({
      promised: ['shop Box', 'shop Box is a value'],
      internal: expect.arrayContaining(['shop Box.old', 'shop f', 'shop n', 'inner Store']),
    });
  });
});
