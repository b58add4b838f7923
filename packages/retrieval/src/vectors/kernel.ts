// Loads the module that the build assembles from kernel.wat.
import { readAsset } from '../assets.js';

/** A row's length must be a multiple of this. */
export const ROW_ALIGNMENT = 16;

export interface Kernel {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
  /** Writes at `out` each row's dot product with the query at address 0. Needs at least one row. */
  scan(queryEnd: number, rows: number, rowsEnd: number, out: number): void;
}

// Node's type definitions leave it out.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Kernel };
};

let compiled: object | undefined;

/** Each has a memory of its own. */
export function newKernel(): Kernel {
  compiled ??= new WebAssembly.Module(readAsset('kernel.wasm'));
  return new WebAssembly.Instance(compiled).exports;
}
