import readSheets from 'read-excel-file/universal';
import { UnreadableDocument, type Archive } from './archive';
import { heading, joinBlocks, tableRow } from './layout';

const MAX_CELLS = 20e6;
/** Excel's day zero, on which a time without a date lies. */
const NO_DATE = /^1899-12-3[01]T/;

function shown(value: unknown): string {
  // Excel shows 15 digits, so that 0.1 + 0.2 is 0.3.
  if (typeof value === 'number') return String(Number(value.toPrecision(15)));
  if (!(value instanceof Date)) return typeof value === 'string' || typeof value === 'boolean' ? String(value) : '';
  const toSecond = new Date(Math.round(value.getTime() / 1000) * 1000).toISOString().slice(0, 19);
  return toSecond.replace(NO_DATE, '').replace('T00:00:00', '').replace('T', ' ');
}

/** The library fills in the whole rectangle, so one stray cell in the far corner would use up all memory. */
function cellsSpanned(sheet: string): number {
  let [columns, rows] = [0, 0];
  for (const [, letters = '', row] of sheet.matchAll(/\sr=["']([A-Z]+)(\d+)/g)) {
    columns = Math.max(
      columns,
      [...letters].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0),
    );
    rows = Math.max(rows, Number(row));
  }
  return columns * rows;
}

export async function sheetsText(archive: Archive, bytes: Uint8Array): Promise<string> {
  if (archive.paths.reduce((sum, path) => sum + cellsSpanned(archive.text(path)), 0) > MAX_CELLS)
    throw new UnreadableDocument(`Its sheets span over ${MAX_CELLS / 1e6} million cells, which is the limit.`);
  const sheets = await readSheets(new Uint8Array(bytes).buffer);
  return joinBlocks(
    sheets.flatMap(({ sheet, data }) => {
      const rows = data.filter((row) => row.some((cell) => cell !== null));
      return [heading(1, sheet), rows.map((row) => tableRow(row.map(shown))).join('\n')];
    }),
  );
}
