/** A cache that keeps the entries used last. */
export class Recent<Key, Value> {
  private readonly entries = new Map<Key, Value>();

  constructor(private readonly capacity: number) {}

  get(key: Key, load: () => Value): Value {
    const value = this.entries.get(key) ?? load();
    this.entries.delete(key);
    this.entries.set(key, value);
    for (const oldest of this.entries.keys()) {
      if (this.entries.size <= this.capacity) break;
      this.entries.delete(oldest);
    }
    return value;
  }

  delete(key: Key): void {
    this.entries.delete(key);
  }
}
