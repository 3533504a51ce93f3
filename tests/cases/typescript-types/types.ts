export interface Store<Key> {
  size: number;
  get(key: Key): Entry;
}
type Entry = { value: string };
enum Mode { Read, Write = Read + 1 }
declare function open(path: string): void;

namespace Cache {
  export const limit = 8;
  export abstract class Shelf<Item> implements Store<Item> {
    private items: Item[] = [];
    abstract evict(): void;
    put(item: Item, mode: Mode = Mode.Write, size = limit): Entry {
      const Entry = item as Entry;
      this.items![size] = Entry;
      return wrap<Item>(`${mode}`);
    }
  }
}
