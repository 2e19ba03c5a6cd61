/** Merges items by id, not by position. */
import { differences } from '../diff/tokens';
import { PropertyBlock } from '../markdown/properties';
import type { Item } from '../markdown/property-items';
import { byNumberedId } from '../platform/collections';
import { allOf, clash, mapVersions, type MergePart, type Versions } from './parts';

export const byId = <T extends { id: string }>(items: T[]): Map<string, T> => byNumberedId(items, ({ id }) => id);

/** The ids of both sides: in the user's order, unless only the agent reordered them. */
export function mergeOrder(items: Versions<Map<string, unknown>>): string[] {
  const { base, current, undone } = mapVersions(items, (side) => [...side.keys()]);
  const shared = (ids: string[]): string => ids.filter((id) => allOf(items).every((side) => side.has(id))).join('\n');
  const isAgentOrder = shared(current) === shared(base) && shared(undone) !== shared(base);
  const [order, others] = isAgentOrder ? [undone, current] : [current, undone];
  let at = 0;
  for (const id of others) {
    const index = order.indexOf(id);
    if (index < 0) order.splice(at++, 0, id);
    else at = index + 1;
  }
  return order;
}

/** Merges the items of one property, given as its lines, as a set. Null if that cannot be written safely. */
export function mergeList(key: string, lines: Versions, lineBreak: string): MergePart | null {
  try {
    const blocks = mapVersions(lines, (yaml) => new PropertyBlock(yaml, lineBreak));
    const items = mapVersions(blocks, (block) => byId(block.items(key)));
    const { base, current, undone } = items;
    // A list such as coordinates is one value, not a set.
    if (allOf(items).some((side) => [...side.values()].some(isPositional))) return null;
    const kept = mergeOrder(items).filter((id) => !base.has(id) || (current.has(id) && undone.has(id)));
    const write = (leftOut: string[]): string => {
      const block = new PropertyBlock(lines.current, lineBreak);
      const held = byId(block.items(key));
      const ids = kept.filter((id) => !leftOut.includes(id));
      const isAll = (side: Map<string, Item>): boolean => ids.join('\n') === [...side.keys()].join('\n');
      if (isAll(held)) return lines.current;
      // No list of the user's remains, so the earlier layout is restored.
      if (isAll(undone) && (ids.length === 0 || ![...held.values()].some(({ node }) => node))) return lines.undone;
      block.setItems(
        key,
        ids.flatMap((id) => held.get(id) ?? undone.get(id) ?? []),
      );
      return block.yaml;
    };
    // The user deleted the property, so bringing items back is theirs to decide.
    if (lines.current === '' && lines.base !== '') return kept.length > 0 ? null : '';
    const competing = competingItems(items);
    return clash({ current: write(competing.undone), undone: write(competing.current) });
  } catch {
    return null;
  }
}

const isPositional = ({ id, value }: Item): boolean =>
  (typeof value === 'object' && value !== null) || /^-?\d+\.\d+$/.test(id);

/** What each side put in place of an item that both replaced. */
function competingItems(items: Versions<Map<string, Item>>): Record<'current' | 'undone', string[]> {
  const ids = mapVersions(items, (side) => [...side.keys()]);
  const replacements = (side: 'current' | 'undone', other: 'current' | 'undone'): ((at: number) => string[]) => {
    const found = differences(ids.base, ids[side]);
    return (at) =>
      found
        .filter(({ oldStart, oldEnd }) => oldStart <= at && at < oldEnd)
        .flatMap(({ newStart, newEnd }) => ids[side].slice(newStart, newEnd))
        .filter((id) => !items.base.has(id) && !items[other].has(id));
  };
  const [current, undone] = [replacements('current', 'undone'), replacements('undone', 'current')];
  const contested = ids.base.flatMap((id, at) =>
    !items.current.has(id) && !items.undone.has(id) && current(at).length > 0 && undone(at).length > 0 ? [at] : [],
  );
  return { current: contested.flatMap(current), undone: contested.flatMap(undone) };
}
