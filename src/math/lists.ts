/** A list of whole numbers for each of many owners, in two flat arrays. */
export interface Lists {
  /** An owner's items run from its start up to that of the next. */
  readonly starts: Uint32Array;
  readonly items: Uint32Array;
}

/** `fill` is called twice, to count and then to store, and must add the same pairs both times. */
export function buildLists(
  owners: number,
  fill: (add: (owner: number, item: number) => void) => void,
): Lists {
  const starts = new Uint32Array(owners + 1);
  fill((owner) => starts[owner + 1]++);
  for (let owner = 0; owner < owners; owner++) starts[owner + 1] += starts[owner];
  const items = new Uint32Array(starts[owners]);
  const next = starts.slice();
  fill((owner, item) => (items[next[owner]++] = item));
  return { starts, items };
}

export const listOf = ({ starts, items }: Lists, owner: number): Uint32Array =>
  items.subarray(starts[owner], starts[owner + 1]);

/** Longer lists are not searched item by item. */
const SHORT_LIST = 32;

/** Tells whether an owner's list has an item, quickly also where one list is very long. */
export function listedIn(lists: Lists): (owner: number, item: number) => boolean {
  const { starts, items } = lists;
  const longLists = new Map<number, Set<number>>();
  return (owner, item) => {
    if (starts[owner + 1] - starts[owner] > SHORT_LIST) {
      if (!longLists.has(owner)) longLists.set(owner, new Set(listOf(lists, owner)));
      return longLists.get(owner)!.has(item);
    }
    for (let i = starts[owner]; i < starts[owner + 1]; i++) if (items[i] === item) return true;
    return false;
  };
}
