/** What text needs in order to mean the same in another note: its definitions, names of its own, and its properties. */
import { foldPath } from '../paths';
import { bomOf, withoutBom } from '../text/bom';
import { anchorKey } from './anchors';
import { splitNote } from './front-matter';
import { changeProperties } from './properties';
import { isAlwaysList } from './property-items';
import { anchorsIn, endingOf, headingsIn, linesOf, proseLinesOf, withAppended } from './sections';
import { isTagsProperty } from './tags';
import { parseProperties } from './yaml';

const DEFINITION = /^ {0,3}\[([^[\]]{1,200})\]:/;
const LABEL = /(?<!\[)\[([^[\]]{1,200})\](?![\](])/g;

/** Footnotes and link definitions by their folded label, which for a footnote starts with `^`. */
function definitionsIn(text: string): Map<string, string> {
  const lines = linesOf(text);
  const definitions = new Map<string, string>();
  proseLinesOf(text).forEach((line, start) => {
    const label = DEFINITION.exec(line)?.[1];
    if (!label) return;
    let end = start + 1;
    while (
      /^( {2}|\t)/.test(lines[end] ?? '') ||
      (lines[end]?.trim() === '' && /^( {4}|\t)/.test(lines[end + 1] ?? ''))
    )
      end++;
    definitions.set(foldPath(label), lines.slice(start, end).join('').trimEnd());
  });
  return definitions;
}

/** Copies from `whole` the footnotes and link definitions that a part of it uses and lacks. */
export function withDefinitions(part: string, whole: string): string {
  const own = definitionsIn(part);
  const used = new Set([...proseLinesOf(part).join('\n').matchAll(LABEL)].map(([, label = '']) => foldPath(label)));
  const lacking = [...definitionsIn(whole)].filter(([label]) => used.has(label) && !own.has(label));
  return lacking.length > 0 ? withAppended(part, lacking.map(([, text]) => text).join('\n')) : part;
}

/** Puts a note's text under its title, unless one heading already stands over all of it. Null if none can. */
export function underOneHeading(text: string, title: string): string | null {
  const { head, body } = splitNote(text);
  const [first, ...rest] = headingsIn(text);
  const start = linesOf(head).length + linesOf(body).findIndex((line) => line.trim() !== '');
  if (body.trim() === '' || (first?.line === start && rest.every(({ level }) => level > first.level))) return text;
  const levels = [first, ...rest].map((heading) => heading?.level);
  if (levels.includes(1)) return null;
  const marks = levels.includes(2) ? '#' : '##';
  return `${head}${marks} ${title}${endingOf(text)}${body}`;
}

const clashingLabels = (ours: Map<string, string>, theirs: Map<string, string>): string[] =>
  [...ours.keys()].filter((label) => theirs.has(label) && theirs.get(label) !== ours.get(label));

/** Renames the footnotes of `text` that say something else in `host`. */
export function withOwnFootnotes(text: string, host: string): string {
  const [ours, theirs] = [definitionsIn(text), definitionsIn(host)];
  const labels = clashingLabels(ours, theirs).filter((label) => label.startsWith('^'));
  const isTaken = (label: string): boolean => theirs.has(foldPath(label)) || ours.has(foldPath(label));
  const footnote = (mark: string, label: string): string =>
    labels.includes(foldPath(label)) ? `[${unused((n) => `${label}-${n + 1}`, isTaken)}]` : mark;
  const prose = proseLinesOf(text);
  return linesOf(text)
    .map((line, at) => (prose[at] ? line.replace(LABEL, footnote) : line))
    .join('');
}

/**
 * Renames the headings and footnotes of `text` that `host` has too, since a link or mark would lead to the host's.
 * `renamed` gives the new heading by the `anchorKey` of the old. Throws for a clash that it cannot settle.
 */
export function withOwnNames(
  text: string,
  host: string,
  origin: string,
): { text: string; renamed: Map<string, string> } {
  const [taken, ours] = [anchorsIn(host), anchorsIn(text)];
  const labels = clashingLabels(definitionsIn(text), definitionsIn(host));
  const [clash] = [
    ...[...ours].filter((key) => key.startsWith('^') && taken.has(key)),
    ...labels.filter((label) => !label.startsWith('^')).map((label) => `[${label}]`),
  ];
  if (clash) throw new Error(`Both notes define ${clash}. Rename one with edit first.`);

  const lines = linesOf(text);
  const renamed = new Map<string, string>();
  for (const { line, text: name } of headingsIn(text).filter((each) => taken.has(anchorKey(each.text)))) {
    const fresh = unused(
      (n) => `${name} (${origin}${n > 1 ? ` ${n}` : ''})`,
      (each) => taken.has(anchorKey(each)) || ours.has(anchorKey(each)),
    );
    renamed.set(anchorKey(name), fresh);
    lines[line] = (lines[line] ?? '').replace(name, () => fresh);
  }
  return { text: withOwnFootnotes(lines.join(''), host), renamed };
}

function unused(candidate: (n: number) => string, isTaken: (name: string) => boolean): string {
  let n = 1;
  while (isTaken(candidate(n))) n++;
  return candidate(n);
}

/** Gives `host` the properties of `other` that it lacks, as written, and the items of its lists. `left` is the rest. */
export function withPropertiesOf(host: string, other: string): { text: string; left: string } {
  const { yaml } = splitNote(other);
  const held = parseProperties(splitNote(host).yaml);
  if (!held || !parseProperties(yaml)) return { text: host, left: yaml };
  let [text, left] = [host, ''];
  for (const entry of yaml.split(/^(?=[^\s#-])/m)) {
    const [[key, value] = ['', undefined]] = Object.entries(parseProperties(entry) ?? {});
    const [name, present] = Object.entries(held).find(([each]) => foldPath(each) === foldPath(key)) ?? [];
    if (key === '') left += entry.trim() && entry;
    else if (name === undefined) text = withEntry(text, entry);
    else if (value === null || JSON.stringify(value) === JSON.stringify(present)) continue;
    else if (present === null) text = withEntry(changeProperties(text, { remove: [name] }), entry);
    else if (Array.isArray(present) || isAlwaysList(name))
      text = changeProperties(text, {
        add_items: {
          [name]: typeof value === 'string' && isTagsProperty(name) ? value.split(/[,\s]+/) : [value].flat(),
        },
      });
    else left += entry;
  }
  return { text, left };
}

function withEntry(text: string, entry: string): string {
  const { yaml, body } = splitNote(text);
  const [mark, ending] = [bomOf(text), endingOf(text)];
  return `${mark}---${ending}${yaml}${entry.replace(/\r\n?|\n/g, ending)}---${ending}${withoutBom(body)}`;
}
