import type { XmlElement } from '@rgrove/parse-xml';
import { childrenOf, findAll, localName, prefixed, relatedPath, relationsOf, type Archive } from './archive';
import { CHART, heading, joinBlocks, paragraph, PICTURE, tableRow } from './layout';

/** Placeholders that repeat on each slide. */
const REPEATED = ['sldNum', 'dt', 'ftr', 'hdr'];

const lineOf = (line: XmlElement): string =>
  childrenOf(line)
    .map((run) => (localName(run) === 'br' ? '\n' : (childrenOf(run, 't')[0]?.text ?? '')))
    .join('');

const textOf = (shape: XmlElement): string => findAll(shape, 'p').map(lineOf).join('\n');

function blocksOf(element: XmlElement | undefined): string[] {
  return childrenOf(element).flatMap((child) => {
    const name = localName(child);
    if (name === 'tbl')
      return findAll(child, 'tr')
        .map((row) => tableRow(findAll(row, 'tc').map(textOf)))
        .join('\n');
    if (name === 'pic') return PICTURE;
    if (name === 'sp')
      return REPEATED.includes(findAll(child, 'ph')[0]?.attributes.type ?? '') ? [] : paragraph(textOf(child));
    return name === 'Fallback' ? [] : blocksOf(child);
  });
}

export function slidesText(archive: Archive): string {
  const path = relatedPath(archive, '', 'officeDocument');
  const [list] = childrenOf(archive.part(path), 'sldIdLst');
  if (!list) throw new Error('It has no slides.');
  const paths = new Map(relationsOf(archive, path).map(({ id, path }) => [id, path]));
  const slides = childrenOf(list).flatMap((entry, index) => {
    const slide = paths.get(prefixed(entry, 'id')) ?? '';
    const drawings = relationsOf(archive, slide).flatMap(({ type, path }) => {
      if (type === 'diagramData') return findAll(archive.part(path), 'pt').map(textOf).map(paragraph);
      return type === 'chart' ? CHART : [];
    });
    const notes = joinBlocks(blocksOf(archive.part(relatedPath(archive, slide, 'notesSlide'))));
    return [
      heading(1, `Slide ${index + 1}`),
      ...blocksOf(archive.part(slide)),
      ...drawings,
      notes && `Notes: ${notes}`,
    ];
  });
  return joinBlocks(slides);
}
