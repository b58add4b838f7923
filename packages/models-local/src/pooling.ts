/** Each is given one dimension's value for every token. */
const POOLERS = {
  cls: (values) => values[0] ?? 0,
  max: (values) => Math.max(...values),
  mean: (values) => sum(values) / values.length,
  mean_sqrt_len_tokens: (values) => sum(values) / Math.sqrt(values.length),
  weightedmean: (values) =>
    sum(values.map((value, at) => value * (at + 1))) / sum(values.map((_, at) => at + 1)),
  lasttoken: (values) => values.at(-1) ?? 0,
} satisfies Record<string, (values: number[]) => number>;

export type Pooling = keyof typeof POOLERS;

/** By Sentence Transformers' names, in the order in which it joins several. */
export const POOLINGS = Object.keys(POOLERS) as Pooling[];

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** One vector from the tokens' states, which lie one after the other. */
export function pool(
  states: Float32Array,
  width: number,
  poolings: readonly Pooling[],
): Float32Array {
  const columns = Array.from({ length: width }, (): number[] => []);
  states.forEach((value, at) => columns[at % width]?.push(value));
  return Float32Array.from(poolings.flatMap((name) => columns.map(POOLERS[name])));
}
