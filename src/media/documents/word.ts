import type { XmlElement } from '@rgrove/parse-xml';
import { childrenOf, findAll, localName, prefixed, relatedPath, relationsOf, type Archive } from './archive';
import { CHART, heading, joinBlocks, paragraph, PICTURE, tableRow } from './layout';
import { listCounter } from './word-numbers';

/** Formatting, ruby readings, text that tracked changes removed, and the second copy of a text box. */
const NOT_TEXT = new Set(['pPr', 'rPr', 'rt', 'del', 'moveFrom', 'Fallback']);
const CHARACTERS: Record<string, string> = { tab: '\t', br: '\n', cr: '\n', noBreakHyphen: '-' };
const DRAWINGS: Record<string, string> = { pic: PICTURE, imagedata: PICTURE, chart: CHART };
const NOTES = ['footnote', 'endnote', 'comment'];

const valueOf = (parent: XmlElement | undefined, name: string): string | undefined =>
  prefixed(findAll(parent, name)[0], 'val');

const isStruck = (run: XmlElement): boolean =>
  childrenOf(childrenOf(run, 'rPr')[0], 'strike').some((mark) => !/^(0|false|off)$/.test(prefixed(mark, 'val') ?? ''));

function textOf(element: XmlElement): string {
  const name = localName(element);
  if (NOT_TEXT.has(name)) return '';
  if (name === 't') return element.text;
  const note = NOTES.find((kind) => name === `${kind}Reference`);
  if (note) return `[^${note}${prefixed(element, 'id')}]`;
  const text = CHARACTERS[name] ?? DRAWINGS[name] ?? childrenOf(element).map(textOf).join('');
  return name === 'p' ? `${text}\n` : name === 'r' && text && isStruck(element) ? `~~${text}~~` : text;
}

/** Level 9 of the outline is body text. */
function outlineLevel(properties: XmlElement | undefined): number | undefined {
  const level = Number(valueOf(properties, 'outlineLvl'));
  return level < 9 ? level + 1 : undefined;
}

/** A style's id is in the user's language, but its name is in English. */
function headingLevel(style: XmlElement | undefined): number | undefined {
  const found = /^(?:title|heading (\d))$/i.exec(valueOf(style, 'name') ?? '');
  return found ? Number(found[1] ?? 1) : outlineLevel(style);
}

const cellsOf = (row: XmlElement, textIn: (cell: XmlElement) => string): string[] =>
  findAll(row, 'tc').flatMap((cell) => {
    const span = Math.min(Number(valueOf(childrenOf(cell, 'tcPr')[0], 'gridSpan')) || 1, 63);
    return [textIn(cell), ...Array<string>(span - 1).fill('')];
  });

/** A header, its watermark or a footer may be all that says "Draft" or gives the date. A bare page number says nothing. */
function margins(archive: Archive, path: string, kind: 'header' | 'footer'): string[] {
  const texts = relationsOf(archive, path).flatMap(({ type, path: own }) => {
    const part = type === kind ? archive.part(own) : undefined;
    const watermarks = findAll(part, 'textpath').map(({ attributes }) => attributes.string ?? '');
    return part ? [...new Set(watermarks), textOf(part)].join(' ').replace(/\s+/g, ' ').trim() : [];
  });
  return [...new Set(texts)].filter((text) => /\p{L}|\d{4}/u.test(text)).map((text) => `[Page ${kind}: ${text}]`);
}

export function wordText(archive: Archive): string {
  const path = relatedPath(archive, '', 'officeDocument');
  const related = (type: string): XmlElement[] => childrenOf(archive.part(relatedPath(archive, path, type)));
  const styles = new Map(related('styles').map((style) => [prefixed(style, 'styleId'), style]));
  const nextLabel = listCounter(archive.part(relatedPath(archive, path, 'numbering')));

  /** To be called once for each paragraph, in reading order, since it counts the items of lists. */
  function read(element: XmlElement): { text: string; level?: number; depth?: number } {
    const [properties] = childrenOf(element, 'pPr');
    const style = styles.get(valueOf(properties, 'pStyle') ?? '');
    const level = outlineLevel(properties) ?? headingLevel(style);
    const text = textOf(element);
    const [own] = childrenOf(properties, 'numPr');
    const listId = valueOf(own, 'numId') ?? valueOf(style, 'numId') ?? '0';
    const isRemoved = childrenOf(childrenOf(properties, 'rPr')[0]).some((mark) => NOT_TEXT.has(localName(mark)));
    if (listId === '0' || (isRemoved && !text.trim())) return { text, level };
    const depth = Math.min(Math.max(parseInt(valueOf(own, 'ilvl') ?? valueOf(style, 'ilvl') ?? '') || 0, 0), 8);
    const label = nextLabel(listId, depth);
    return { text: label && text.trim() ? `${label} ${text}` : text, level, depth };
  }

  function cellText(element: XmlElement): string {
    const name = localName(element);
    return name === 'p' ? read(element).text : NOT_TEXT.has(name) ? '' : childrenOf(element).map(cellText).join('');
  }

  function blocksOf(element: XmlElement): string[] {
    const name = localName(element);
    if (name === 'tbl')
      return [
        findAll(element, 'tr')
          .map((row) => tableRow(cellsOf(row, cellText)))
          .join('\n'),
      ];
    if (name !== 'p') return NOT_TEXT.has(name) ? [] : childrenOf(element).flatMap(blocksOf);
    const { text, level, depth } = read(element);
    if (level) return [heading(level, text)];
    const block = paragraph(text);
    return [depth !== undefined && block ? `${'  '.repeat(depth)}- ${block}` : block];
  }

  const [body] = childrenOf(archive.part(path), 'body');
  if (!body) throw new Error('It has no body.');
  const notes = NOTES.flatMap((kind) =>
    related(`${kind}s`).map((note) => {
      const text = paragraph(textOf(note));
      return text && `[^${kind}${prefixed(note, 'id')}]: ${text}`;
    }),
  );
  return joinBlocks([
    ...margins(archive, path, 'header'),
    ...margins(archive, path, 'footer'),
    ...blocksOf(body),
    ...notes,
  ]);
}
