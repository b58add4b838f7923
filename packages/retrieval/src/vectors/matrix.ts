import { newKernel, ROW_ALIGNMENT } from './kernel.js';

const PAGE_BYTES = 1 << 16;
/** As fine as a 32-bit sum allows, for a unit query and up to a million dimensions. */
const QUERY_SCALE = 1 << 14;

/** A direction in a byte a dimension: `values` times `scale` has unit length. */
export interface Quantised {
  values: Int8Array;
  scale: number;
}

function lengthOf(vector: Float32Array | Int8Array): number {
  let squares = 0;
  for (const value of vector) squares += value * value;
  return Math.sqrt(squares);
}

/** A zero vector stays as it is. */
export function normalise(vector: Float32Array): Float32Array {
  const length = lengthOf(vector) || 1;
  return vector.map((value) => value / length);
}

export function quantise(vector: Float32Array): Quantised {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  const values = new Int8Array(vector.map((value) => Math.round((127 * value) / largest)));
  return { values, scale: Math.fround(1 / (lengthOf(values) || 1)) };
}

export function dequantise({ values, scale }: Quantised): Float32Array {
  return new Float32Array(values).map((value) => value * scale);
}

/** Rows of quantised vectors, every one of which a search compares. */
export class VectorMatrix {
  private readonly kernel = newKernel();
  private readonly scales: number[] = [];
  private readonly stride: number;
  private bytes = new Int8Array(this.kernel.memory.buffer);

  constructor(readonly dimension: number) {
    this.stride = Math.ceil(dimension / ROW_ALIGNMENT) * ROW_ALIGNMENT;
  }

  get rows(): number {
    return this.scales.length;
  }

  add({ values, scale }: Quantised): void {
    const start = this.startOf(this.rows);
    this.reserve(start + this.stride);
    this.bytes.set(values, start);
    this.scales.push(scale);
  }

  row(index: number): Quantised {
    const start = this.startOf(index);
    return {
      values: this.bytes.slice(start, start + this.dimension),
      scale: this.scales[index] ?? 0,
    };
  }

  /** Each row's cosine with a vector of unit length. */
  cosines(query: Float32Array): Float32Array {
    const cosines = new Float32Array(this.rows);
    if (this.rows === 0) return cosines;
    const end = this.startOf(this.rows);
    this.reserve(end + 4 * this.rows);
    // The query's padding stays zero, so whatever lies in a row's padding counts for nothing.
    new Int16Array(this.bytes.buffer, 0, this.dimension).set(
      query.map((value) => Math.round(value * QUERY_SCALE)),
    );
    this.kernel.scan(this.startOf(0), this.startOf(0), end, end);
    const dots = new Int32Array(this.bytes.buffer, end, this.rows);
    for (let row = 0; row < cosines.length; row++)
      cosines[row] = ((dots[row] ?? 0) * (this.scales[row] ?? 0)) / QUERY_SCALE;
    return cosines;
  }

  /** The memory holds the query in 16 bits a dimension, then the rows, then a scan's results. */
  private startOf(row: number): number {
    return (2 + row) * this.stride;
  }

  private reserve(bytes: number): void {
    if (bytes <= this.bytes.length) return;
    this.kernel.memory.grow(Math.ceil((1.5 * bytes - this.bytes.length) / PAGE_BYTES));
    this.bytes = new Int8Array(this.kernel.memory.buffer);
  }
}
