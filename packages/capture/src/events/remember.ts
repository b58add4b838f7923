/** Adds to a list in a reader's state. That is stored with every cursor, so the oldest make room. */
export function remember<T>(list: T[], item: T, room = 32): void {
  if (list.push(item) > room) list.shift();
}
