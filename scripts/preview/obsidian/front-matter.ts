import type { CachedMetadata, FrontMatterInfo } from 'obsidian';
import { parse } from 'yaml';

export const parseYaml = (text: string): unknown => parse(text, { logLevel: 'error' });

export function getFrontMatterInfo(text: string): FrontMatterInfo {
  const match = /^(---\r?\n)((?:[^\n]*\n)*?)---(?:\r?\n|$)/.exec(text);
  if (!match) return { exists: false, frontmatter: '', from: 0, to: 0, contentStart: 0 };
  const [whole, opening = '', frontmatter = ''] = match;
  return {
    exists: true,
    frontmatter,
    from: opening.length,
    to: opening.length + frontmatter.length,
    contentStart: whole.length,
  };
}

function parseFrontMatterEntry(frontmatter: object | null | undefined, key: string | RegExp): unknown {
  const entries: [string, unknown][] = Object.entries(frontmatter ?? {});
  return entries.find(([name]) => (typeof key === 'string' ? name === key : key.test(name)))?.[1] ?? null;
}

function parseFrontMatterStringArray(frontmatter: object | null | undefined, key: string | RegExp): string[] | null {
  const value = parseFrontMatterEntry(frontmatter, key);
  return value === null
    ? null
    : [value]
        .flat()
        .filter((item) => typeof item === 'string')
        .map((item) => item.trim());
}

/** Tags and aliases count only when they are written as a list. */
const listUnder = (frontmatter: object | null | undefined, key: RegExp): string[] | null =>
  Array.isArray(parseFrontMatterEntry(frontmatter, key)) ? parseFrontMatterStringArray(frontmatter, key) : null;

export const parseFrontMatterAliases = (frontmatter?: object | null): string[] | null =>
  listUnder(frontmatter, /^aliases$/i);

const parseFrontMatterTags = (frontmatter?: object | null): string[] | null =>
  listUnder(frontmatter, /^tags$/i)
    ?.filter((tag) => /^\S+$/.test(tag))
    .map((tag) => tag.replace(/^#?/, '#')) ?? null;

export const getAllTags = (cache: CachedMetadata | null): string[] | null =>
  cache && [...(parseFrontMatterTags(cache.frontmatter) ?? []), ...(cache.tags ?? []).map(({ tag }) => tag)];
