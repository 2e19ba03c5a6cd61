interface Keyed<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** The value of a key in a map or a weak map. If there is none, `make` gives it. */
export function getOrSet<Key, Value>(map: Keyed<Key, Value>, key: Key, make: () => NoInfer<Value>): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

/** Of the items with one key, the last stands in the place of the first. */
export const distinctBy = <Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];

export function countsOf<Item>(items: Iterable<Item>): Map<Item, number> {
  const counts = new Map<Item, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** The items by id. Repeated ids are numbered, so that no item is lost. */
export function byNumberedId<Item>(items: readonly Item[], idOf: (item: Item) => string): Map<string, Item> {
  const counts = new Map<string, number>();
  return new Map(
    items.map((item) => {
      const id = idOf(item);
      counts.set(id, (counts.get(id) ?? 0) + 1);
      return [`${counts.get(id)} ${id}`, item];
    }),
  );
}
