import type { BlockSubpathResult, CachedMetadata, HeadingSubpathResult } from 'obsidian';

const squeezed = (text: string, marks: RegExp): string => text.replace(marks, ' ').replace(/\s+/g, ' ').trim();

const stripHeading = (heading: string): string => squeezed(heading, /[!"#$%&()*+,.:;<=>?@^`{|}~/[\]\\]/g);

export function resolveSubpath(
  cache: CachedMetadata,
  subpath: string,
): HeadingSubpathResult | BlockSubpathResult | null {
  const parts = subpath.split('#').filter(Boolean);
  if (parts.length === 1 && parts[0]?.startsWith('^')) {
    const block = cache.blocks?.[parts[0].slice(1).toLowerCase()];
    return block ? { type: 'block', block, start: block.position.start, end: block.position.end } : null;
  }
  const headings = cache.headings ?? [];
  let index = -1;
  for (const part of parts) {
    const [after, level, wanted] = [index, headings[index]?.level ?? 0, stripHeading(part).toLowerCase()];
    index = headings.findIndex(
      (h, i) => i > after && h.level > level && stripHeading(h.heading).toLowerCase() === wanted,
    );
    if (index < 0) return null;
  }
  const current = headings[index];
  if (!current) return null;
  const next = headings.slice(index + 1).find(({ level }) => level <= current.level) ?? null;
  return {
    type: 'heading',
    current,
    next,
    start: current.position.start,
    end: next?.position.start ?? null,
  } as HeadingSubpathResult;
}
