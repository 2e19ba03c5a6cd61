import { isDateFormat } from 'numfmt';
import readSheets from 'read-excel-file/universal';
import { findAll, prefixed, relatedPath, relationsOf, UnreadableDocument, type Archive } from './archive';
import { CHART, heading, joinBlocks, PICTURE, tableRow } from './layout';
import { shownNumber, styleFormats } from './number-formats';

/** The only place where the library looks for it. */
const WORKBOOK = 'xl/workbook.xml';
const MAX_CELLS = 20e6;
/** Excel's day zero, on which a time without a date lies. */
const NO_DATE = /^1899-12-3[01]T/;

/** 9999-12-31, after which Excel shows no date. */
const LAST_DAY = 2_958_465;
const DAY_MS = 86_400_000;

const dayZeroOf = (archive: Archive): number =>
  /date1904=["'](?:1|true)/.test(archive.text(WORKBOOK)) ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30);

function shown(cell: unknown, format: string | undefined, dayZero: number): string {
  // The library takes a date with a Japanese era for a number.
  const isMissedDate = typeof cell === 'number' && cell >= 0 && cell <= LAST_DAY && format && isDateFormat(format);
  const value = isMissedDate ? new Date(dayZero + cell * DAY_MS) : cell;
  if (typeof value === 'number') return shownNumber(value, format);
  if (!(value instanceof Date)) return typeof value === 'string' || typeof value === 'boolean' ? String(value) : '';
  const toSecond = new Date(Math.round(value.getTime() / 1000) * 1000).toISOString().slice(0, 19);
  return toSecond.replace(NO_DATE, '').replace('T00:00:00', '').replace('T', ' ');
}

const columnOf = (letters: string): number =>
  [...letters].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0);

/** By row and column, from 0. A sheet can be too large to parse a second time. */
function cellFormats(sheet: string, formats: (string | undefined)[]): (string | undefined)[][] {
  const rows: (string | undefined)[][] = [];
  for (const [tag] of sheet.matchAll(/<(?:\w+:)?c\s[^<>]*/g)) {
    const format = formats[Number(/\ss=["'](\d+)/.exec(tag)?.[1] ?? 0)];
    const [, letters, row] = (format && /\sr=["']([A-Z]+)(\d+)/.exec(tag)) || [];
    if (letters) (rows[Number(row) - 1] ??= [])[columnOf(letters) - 1] = format;
  }
  return rows;
}

function drawingsOn(archive: Archive, sheet: string): string[] {
  const drawing = archive.part(relatedPath(archive, sheet, 'drawing'));
  return [...findAll(drawing, 'chart').map(() => CHART), ...findAll(drawing, 'pic').map(() => PICTURE)];
}

/** The library fills in the whole rectangle, so one stray cell in the far corner would use up all memory. */
function cellsSpanned(sheet: string): number {
  let [columns, rows] = [0, 0];
  for (const [, letters = '', row] of sheet.matchAll(/\sr=["']([A-Z]+)(\d+)/g)) {
    columns = Math.max(columns, columnOf(letters));
    rows = Math.max(rows, Number(row));
  }
  return columns * rows;
}

export async function sheetsText(archive: Archive, bytes: Uint8Array): Promise<string> {
  if (archive.paths.reduce((sum, path) => sum + cellsSpanned(archive.text(path)), 0) > MAX_CELLS)
    throw new UnreadableDocument(`Its sheets span over ${MAX_CELLS / 1e6} million cells, which is the limit.`);
  const sheets = await readSheets(new Uint8Array(bytes).buffer);
  const formats = styleFormats(archive, relatedPath(archive, WORKBOOK, 'styles'));
  const paths = new Map(relationsOf(archive, WORKBOOK).map(({ id, path }) => [id, path]));
  const entries = findAll(archive.part(WORKBOOK), 'sheet');
  const dayZero = dayZeroOf(archive);
  return joinBlocks(
    sheets.flatMap(({ sheet, data }) => {
      const entry = entries.find(({ attributes }) => attributes.name === sheet);
      const path = paths.get(prefixed(entry, 'id')) ?? '';
      const cells = cellFormats(archive.text(path), formats);
      const rows = data.flatMap((row, y) =>
        row.some((cell) => cell !== null) ? tableRow(row.map((cell, x) => shown(cell, cells[y]?.[x], dayZero))) : [],
      );
      return [heading(1, sheet), rows.join('\n'), ...drawingsOn(archive, path)];
    }),
  );
}
