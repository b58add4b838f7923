import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { sha256 } from '@zaxy/eventloom';
import { scratchDir } from '@zaxy/tools/testing';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readWitness } from './witness.js';

it("reads a head noted with zlib's checksum, as earlier releases do, and no other", () => {
  const directory = scratchDir();
  fc.assert(
    fc.property(fc.nat(), fc.nat(), (seq, position) => {
      const head = { seq, hash: sha256(String(seq)), position };
      const json = JSON.stringify(head);
      const readWith = (checksum) => {
        writeFileSync(join(directory, 'head'), `${checksum} ${json}`);
        return readWitness(directory);
      };
      expect([readWith(crc32(json)), readWith(crc32(json) + 1)]).toEqual([head, undefined]);
    }),
    { seed: 1, numRuns: 50 },
  );
});
