// Assembles src/vectors/kernel.wat into the WebAssembly module that src/vectors/kernel.ts loads.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import loadWabt from 'wabt';

const source = join(import.meta.dirname, '../src/vectors/kernel.wat');
const path = join(import.meta.dirname, '../assets/kernel.wasm');

const kernel = (await loadWabt()).parseWat(source, readFileSync(source, 'utf8'));
kernel.validate();
mkdirSync(dirname(path), { recursive: true });
// Other builds may be reading it.
writeFileSync(`${path}.${process.pid}`, kernel.toBinary({}).buffer);
renameSync(`${path}.${process.pid}`, path);
