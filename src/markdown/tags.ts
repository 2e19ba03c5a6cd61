import { foldPath, isWithin } from '../paths';

/** The same for all spellings of one tag: Obsidian ignores its `#` and its case. */
export const tagKey = (tag: string): string => foldPath(tag.trim()).replace(/^#/, '');

/** Whether one of the tags is `wanted`, or is nested under it. */
export function hasTag(tags: readonly string[], wanted: string): boolean {
  const key = tagKey(wanted).replace(/\/$/, '');
  return key !== '' && tags.some((tag) => isWithin(tagKey(tag), key));
}

export const isTagsProperty = (name: string): boolean => /^tags?$/i.test(name);

/** Obsidian now wants a list, but older notes say `tags: a, b` and their owners mean the same. */
export function tagsInProperty(value: unknown): string[] {
  const tags: string[] = [];
  for (const item of Array.isArray(value) ? (value as unknown[]) : [value])
    if (typeof item === 'string') tags.push(...(item.match(/[^,，、\s]+/g) ?? []));
  return tags;
}

export const tagsInText = (text: string): string[] =>
  text.match(/(?<=^|\s)#(?=\d*[\p{L}\p{So}/_-])[\p{L}\p{M}\p{N}\p{So}/_-]+/gu) ?? [];
