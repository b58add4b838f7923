/** One sorted sequence from several, taking from each only as far as the caller goes. */
export function* merged<T>(
  sequences: readonly Iterator<T>[],
  compare: (a: T, b: T) => number,
): Generator<T> {
  const heads: { item: T; rest: Iterator<T> }[] = [];
  const advance = (rest: Iterator<T>): void => {
    const next = rest.next();
    if (next.done) return;
    const place = heads.findLastIndex(({ item }) => compare(item, next.value) > 0) + 1;
    heads.splice(place, 0, { item: next.value, rest });
  };
  sequences.forEach(advance);
  for (let head = heads.pop(); head; head = heads.pop()) {
    yield head.item;
    advance(head.rest);
  }
}
