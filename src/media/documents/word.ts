import type { XmlElement } from '@rgrove/parse-xml';
import { childrenOf, findAll, localName, prefixed, relatedPath, type Archive } from './archive';
import { heading, joinBlocks, paragraph, tableRow } from './layout';

/** Formatting, ruby readings, text that tracked changes removed, and the second copy of a text box. */
const NOT_TEXT = new Set(['pPr', 'rPr', 'rt', 'del', 'moveFrom', 'Fallback']);
const CHARACTERS: Record<string, string> = { tab: '\t', br: '\n', cr: '\n', noBreakHyphen: '-' };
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
  const text = CHARACTERS[name] ?? childrenOf(element).map(textOf).join('');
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

const cellsOf = (row: XmlElement): string[] =>
  findAll(row, 'tc').flatMap((cell) => {
    const span = Math.min(Number(valueOf(childrenOf(cell, 'tcPr')[0], 'gridSpan')) || 1, 63);
    return [textOf(cell), ...Array<string>(span - 1).fill('')];
  });

export function wordText(archive: Archive): string {
  const path = relatedPath(archive, '', 'officeDocument');
  const related = (type: string): XmlElement[] => childrenOf(archive.part(relatedPath(archive, path, type)));
  const styles = new Map(related('styles').map((style) => [prefixed(style, 'styleId'), style]));

  function blocksOf(element: XmlElement): string[] {
    const name = localName(element);
    if (name === 'tbl') return [findAll(element, 'tr').map(cellsOf).map(tableRow).join('\n')];
    if (name !== 'p') return NOT_TEXT.has(name) ? [] : childrenOf(element).flatMap(blocksOf);
    const [properties] = childrenOf(element, 'pPr');
    const style = styles.get(valueOf(properties, 'pStyle') ?? '');
    const level = outlineLevel(properties) ?? headingLevel(style);
    if (level) return [heading(level, textOf(element))];
    const text = paragraph(textOf(element));
    const isItem = Number(valueOf(properties, 'numId') ?? valueOf(style, 'numId')) > 0;
    return [isItem && text ? `${'  '.repeat(Math.min(Number(valueOf(properties, 'ilvl')) || 0, 8))}- ${text}` : text];
  }

  const [body] = childrenOf(archive.part(path), 'body');
  if (!body) throw new Error('It has no body.');
  const notes = NOTES.flatMap((kind) =>
    related(`${kind}s`).map((note) => {
      const text = paragraph(textOf(note));
      return text && `[^${kind}${prefixed(note, 'id')}]: ${text}`;
    }),
  );
  return joinBlocks([...blocksOf(body), ...notes]);
}
