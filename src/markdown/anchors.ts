/** The headings and block ids that links can lead to, and what an edit does to them. */
import { foldPath } from '../paths';
import { withoutBom } from '../text/bom';
import { blockIdOf, headingOf, headingSubpath } from './blocks';
import { codeLinesOf } from './code-lines';
import { splitNote } from './front-matter';

interface Section {
  heading: string;
  key: string;
  /** Those that are not blank, up to the next heading. */
  lines: Set<string>;
}

/** By `anchorKey`, each anchor that is gone: the text of the heading that it has become, or null. */
export type AnchorChanges = ReadonlyMap<string, string | null>;

/** No link is long enough to name a longer one, such as a whole text whose line breaks were lost. */
const MAX_HEADING = 10_000;

/** Obsidian matches a heading whatever its case and punctuation. */
const headingKey = (text: string): string =>
  foldPath(text.replace(/[\s!"#$%&()*+,.:;<=>?@^`{|}~/[\]\\]+/g, ' ').trim());

/** Equal for the parts of subpaths that lead to the same heading or block. */
export const anchorKey = (part: string): string =>
  part.startsWith('^') ? part.trim().toLowerCase() : headingKey(part);

function anchorsOf(text: string): { sections: Section[]; keys: Set<string> } {
  const { body } = splitNote(text);
  const lines = withoutBom(body).split(/\r\n?|\n/);
  if (/```|~~~/.test(body)) for (const [first, last] of codeLinesOf(body, [])) lines.fill('', first, last + 1);
  const sections: Section[] = [];
  for (const line of lines) {
    const heading = line.length <= MAX_HEADING && headingOf(line)?.text.replace(/\s#+\s*$/, '');
    if (heading) sections.push({ heading, key: headingKey(heading), lines: new Set() });
    else if (line.trim()) sections.at(-1)?.lines.add(line.trim());
  }
  const blocks = lines.flatMap((line) => blockIdOf(line) ?? []).map((id) => anchorKey(`^${id}`));
  return { sections, keys: new Set([...sections.map(({ key }) => key), ...blocks]) };
}

/** The sections whose heading `other` lacks, by the nearest heading above that it has. */
function unmatchedRuns(sections: Section[], other: Set<string>): Map<string, Section[]> {
  let run: Section[] = [];
  const runs = new Map([['', run]]);
  for (const section of sections) {
    if (other.has(section.key)) runs.set(section.key, (run = runs.get(section.key) ?? []));
    else run.push(section);
  }
  return runs;
}

/** The one candidate that holds most of the section's lines. */
function withSameText({ lines }: Section, candidates: Section[]): Section | undefined {
  const own = [...lines];
  const found = candidates.filter((each) => own.filter((line) => each.lines.has(line)).length * 2 > own.length);
  return found.length === 1 ? found[0] : undefined;
}

/** A heading counts as renamed when a new one stands over its text, or in its very place. */
export function anchorChanges(before: string, after: string): AnchorChanges {
  if (splitNote(before).body === splitNote(after).body) return new Map();
  const [old, now] = [anchorsOf(before), anchorsOf(after)];
  const changes = new Map<string, string | null>();
  const [goneRuns, newRuns] = [unmatchedRuns(old.sections, now.keys), unmatchedRuns(now.sections, old.keys)];
  const added = [...newRuns.values()].flat();
  const byText = new Map([...goneRuns.values()].flat().map((gone) => [gone, withSameText(gone, added)]));
  const taken = new Set(byText.values());
  const successors = new Map(byText);
  for (const [above, run] of goneRuns) {
    const left = run.filter((gone) => !byText.get(gone));
    const inPlace = (newRuns.get(above) ?? []).filter((each) => !taken.has(each));
    if (left.length === inPlace.length) left.forEach((gone, at) => successors.set(gone, inPlace[at]));
  }
  // Of two equal headings, a link leads to the first.
  for (const [{ key }, successor] of successors) if (!changes.has(key)) changes.set(key, successor?.heading ?? null);
  for (const key of old.keys) if (!now.keys.has(key) && !changes.has(key)) changes.set(key, null);
  return changes;
}

/** A subpath such as `#Setup#Linux` after the changes. Null when what it led to is gone. */
export function subpathAfter(subpath: string, changes: AnchorChanges): string | null {
  const parts = subpath.split('#').slice(1);
  const headings = parts.map((part) => changes.get(anchorKey(part)));
  if (headings.includes(null)) return null;
  return parts.map((part, at) => (headings[at] ? headingSubpath(headings[at]) : `#${part}`)).join('');
}
