import { readFileSync, writeFileSync } from 'node:fs';
import { scratchDir } from '@zaxy/tools/testing';
import { describe, expect, it } from 'vitest';
import { quantise } from './matrix.js';
import { contentKey, VectorFile } from './vector-file.js';

const SPACE = { model: 'letters', dimension: 3 };
const vectorOf = (text) => quantise(Float32Array.from(text, (letter) => letter.charCodeAt(0)));

function add(file, seq, ...texts) {
  return file.append({
    vectors: new Map(texts.map((text) => [contentKey(text), vectorOf(text)])),
    passages: new Map([[seq, texts.map(contentKey)]]),
    head: { seq, hash: `hash ${seq}` },
  });
}

function opened(folder, rules = '1') {
  const file = new VectorFile(folder, SPACE, rules);
  file.refresh();
  return file;
}

const held = (file) =>
  Object.fromEntries(
    Array.from(file.passages, ([seq, rows]) => [seq, rows.map((row) => file.matrix.row(row))]),
  );

describe('a vector file', () => {
  it('stores a text once, and shows one writer what another added or rewrote', () => {
    const folder = scratchDir();
    const [one, other] = [opened(folder), opened(folder)];
    add(one, 1, 'abc', 'xaz');
    add(other, 2, 'xaz', 'zzb');
    one.refresh();
    expect(one.matrix.rows).toBe(3);
    expect(one.head).toEqual({ seq: 2, hash: 'hash 2' });

    other.rewrite((seq) => seq !== 1);
    one.refresh();
    expect(held(one)).toEqual({ 2: [vectorOf('xaz'), vectorOf('zzb')] });
    expect(readFileSync(one.path, 'latin1')).not.toContain(contentKey('abc'));
    expect(VectorFile.spacesIn(folder)).toEqual([SPACE]);
  });

  it('keeps the vectors when the rules change, but not the passages', () => {
    const folder = scratchDir();
    add(opened(folder), 1, 'abc');
    const later = opened(folder, '2');
    expect(held(later)).toEqual({});
    expect(later.vector(contentKey('abc'))).toEqual(vectorOf('abc'));
  });

  it('never gives a wrong vector, and mends itself, wherever a byte changes or it is cut', () => {
    const folder = scratchDir();
    const file = opened(folder);
    add(file, 1, 'abc');
    add(file, 2, 'xaz');
    const [sound, bytes] = [held(file), readFileSync(file.path)];
    for (let at = 0; at < bytes.length; at += 3) {
      for (const damaged of [
        bytes.subarray(0, at),
        bytes.map((byte, i) => byte ^ (i === at ? 64 : 0)),
      ]) {
        writeFileSync(file.path, damaged);
        const reader = opened(folder);
        expect(reader.passages.has(2)).toBe(false);
        expect(sound).toMatchObject(held(reader));
        add(reader, 1, 'abc');
        add(reader, 2, 'xaz');
        expect(held(opened(folder))).toEqual(sound);
      }
    }
  });
});
