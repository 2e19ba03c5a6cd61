/** Merges a note's properties name by name. What needs no change keeps its text. */
import { frontMatterOf } from '../markdown/front-matter';
import { isAlwaysList } from '../markdown/property-items';
import { splitProperties, parseProperty, type PropertyLines, type Property } from '../markdown/property-lines';
import { mapYielding } from '../platform/yield-to-ui';
import { yamlCheck } from './format-checks';
import { byId, mergeList, mergeOrder } from './lists';
import {
  trivialMerge,
  allOf,
  clash,
  everyOutcome,
  everyPair,
  joinParts,
  mapVersions,
  type MergePart,
  type Versions,
} from './parts';
import { mergeText } from './text';

/** Each version is a block of properties with its two `---` lines, or is empty. */
export async function mergeProperties(blocks: Versions, lineBreak: string): Promise<MergePart[]> {
  const split = mapVersions(blocks, (block) => {
    const { start, end } = frontMatterOf(block) ?? { start: 0, end: 0 };
    return { open: block.slice(0, start), yaml: block.slice(start, end), close: block.slice(end) };
  });
  const yaml = mapVersions(split, (side) => side.yaml);
  const { base, current, undone } = mapVersions(yaml, splitProperties);
  const entries = mapVersions({ base, current, undone }, (side) => byId(followRenames(side, base)));
  const merged = await mapYielding(mergeOrder(entries), (id) =>
    mergeEntry(
      mapVersions(entries, (side) => side.get(id)),
      lineBreak,
    ),
  );
  const parts = merged.flat().filter(Boolean);
  // Two properties can end up with one name, or as an alias without its anchor.
  if (!everyPair(parts, yamlCheck(yaml))) return [clash(blocks)];
  const { open, close } = blocks.current ? split.current : split.undone;
  if (parts.length > 1 || (blocks.current && blocks.undone)) return [open, ...parts, close];
  // One side had no properties, so none left means no `---` lines either.
  const fenced = (choice: 'keep' | 'undo'): string => {
    const text = joinParts(parts, () => choice);
    return text && open + text + close;
  };
  return [clash({ current: fenced('keep'), undone: fenced('undo') })];
}

/** A new name with the place and the value of one that is gone is that property, renamed. */
function followRenames(side: PropertyLines[], base: PropertyLines[]): PropertyLines[] {
  const [ids, baseIds] = [side, base].map((entries) => new Set(entries.map(({ id }) => id)));
  return side.map((entry, at) => {
    const old = base[at];
    const data = old?.property?.data;
    const isDistinctive = data !== undefined && !/^"(?:true|false|\d?)"$/.test(data);
    const isRenamed =
      old && isDistinctive && data === entry.property?.data && !ids?.has(old.id) && !baseIds?.has(entry.id);
    return isRenamed ? { ...entry, id: old.id } : entry;
  });
}

async function mergeEntry(entries: Versions<PropertyLines | undefined>, lineBreak: string): Promise<MergePart[]> {
  const text = mapVersions(entries, (entry) => entry?.text ?? '');
  const settled = trivialMerge(text);
  if (settled !== null) return [settled];
  if (allOf(entries).some((entry) => entry && !entry.property)) return [clash(text)];
  const properties = mapVersions(entries, (entry) => entry?.property);
  const parts = await mergeProperty(properties, text, lineBreak);
  // Removing a line that holds the user's comment needs their confirmation.
  const kept = joinParts(parts, () => 'keep');
  const isLost = (comment: string): boolean => !text.base.includes(comment) && !kept.includes(comment);
  const undone = joinParts(parts, () => 'undo');
  return text.current.match(/(?<=\s)#.*/g)?.some(isLost) ? [clash({ current: text.current, undone })] : parts;
}

async function mergeProperty(
  properties: Versions<Property | undefined>,
  text: Versions,
  lineBreak: string,
): Promise<MergePart[]> {
  const present = allOf(properties).filter((property) => property !== undefined);
  const field = (name: keyof Property): Versions => mapVersions(properties, (property) => property?.[name] ?? '');
  const data = field('data');
  if ((!text.current || !text.undone) && trivialMerge(data) === '') return [];
  const name = trivialMerge(field('name')) || field('name').current || field('name').undone;
  const isList = present.some(({ key, kind }) => kind === 'list' || isAlwaysList(key));
  const key = present.find((property) => property.name === name)?.key ?? '';
  const renamed = mapVersions(properties, (property) => (property ? name + property.value + property.rest : ''));
  const list = isList ? mergeList(key, renamed, lineBreak) : null;
  if (!text.current || !text.undone) return [list ?? clash(text)];
  if (list === null && present.every(({ kind }) => kind === 'scalar')) {
    const rest = trivialMerge(field('rest')) ?? field('rest').current;
    const value = mergeScalar(field('value'), data);
    const line = (choice: 'keep' | 'undo'): string => name + joinParts([value], () => choice) + rest;
    return [clash({ current: line('keep'), undone: line('undo') })];
  }
  const parts = await mergeText(text, lineBreak);
  if (list === null) return everyOutcome(parts, yamlCheck(text)) ? parts : [clash(text)];
  // Where the text merges to the same list, it brings back the items' comments too.
  const isSame = (merged: string): boolean =>
    typeof list === 'string' && parseProperty(merged)?.data === (parseProperty(list)?.data ?? null);
  return parts.every((part) => typeof part === 'string') && isSame(parts.join('')) ? parts : [list];
}

/** A change of value wins over a change of quoting. */
function mergeScalar(value: Versions, data: Versions): MergePart {
  const meant = trivialMerge(data);
  return trivialMerge(value) ?? (meant === null ? clash(value) : meant === data.current ? value.current : value.undone);
}
