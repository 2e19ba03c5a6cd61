import type Turndown from 'turndown';
import { all } from './dom';

/** Without header cells, a table that holds one of these lays out the page. */
const LAYOUT = 'table, pre, h1, h2, h3';
/** Spans are not followed past this column, so that a wild one cannot swell the text. */
const MAX_COLUMNS = 100;
/** A merged cell's text is not repeated, or one amount would read as two. */
const [ABOVE, LEFT] = [' (merged with above) |', ' (merged with left) |'];

const cellsOf = (row: Element): Element[] => Array.from(row.children).filter((cell) => /^T[DH]$/.test(cell.nodeName));
const spanOf = (cell: Element, name: string): number => parseInt(cell.getAttribute(name) ?? '') || 1;

/** What to write before and after each row and cell of a table of data, so that every cell is in its column. */
function layOut(table: Element, around: Map<Element, [string, string]>): void {
  const rows = all(table, 'tr').filter((row) => row.closest('table') === table && cellsOf(row).length > 0);
  const hasHeaders = rows.some((row) => cellsOf(row).some((cell) => cell.nodeName === 'TH'));
  if (!rows[0] || (!hasHeaders && table.querySelector(LAYOUT))) return;
  let takenUntil: number[] = [];
  let width = 0;
  for (const [y, row] of rows.entries()) {
    if (row.parentElement !== rows[y - 1]?.parentElement) takenUntil = [];
    let x = 0;
    const passTaken = (): string => {
      const from = x;
      while ((takenUntil[x] ?? 0) > y) x++;
      return ABOVE.repeat(x - from);
    };
    around.set(row, [`\n|${passTaken()}`, '\n']);
    for (const cell of cellsOf(row)) {
      const columns = Math.max(1, Math.min(spanOf(cell, 'colspan'), MAX_COLUMNS - x));
      const end = cell.getAttribute('rowspan') === '0' ? Infinity : y + spanOf(cell, 'rowspan');
      for (let n = 0; n < columns; n++, x++) if (x < MAX_COLUMNS) takenUntil[x] = end;
      around.set(cell, [' ', ` |${LEFT.repeat(columns - 1)}${passTaken()}`]);
    }
    width = Math.max(width, x);
  }
  const rule = `\n|${' --- |'.repeat(width)}`;
  // A first row such as "Founded | 1999" does not name the columns.
  const [first, last] = [cellsOf(rows[0])[0], cellsOf(rows[0]).at(-1)];
  const isFact = first?.nodeName === 'TH' && last?.nodeName === 'TD';
  around.set(rows[0], isFact ? [`\n|${' |'.repeat(width)}${rule}\n|`, '\n'] : ['\n|', `${rule}\n`]);
}

export function withTables(converter: Turndown): Turndown {
  const around = new Map<Element, [string, string]>();
  const seen = new Set<Element>();
  const holdsData = (node: Element): boolean => {
    const table = node.closest('table');
    if (table && !seen.has(table)) {
      seen.add(table);
      layOut(table, around);
    }
    return around.has(node);
  };
  const oneLine = (text: string): string =>
    text
      .split('\n')
      .map((line) => line.trim().replaceAll('|', '\\|'))
      .filter(Boolean)
      .join('<br>');
  return converter
    .addRule('row or cell', {
      filter: (node) => /^T[RDH]$/.test(node.nodeName) && holdsData(node),
      replacement: (content, node) => around.get(node)?.join(node.nodeName === 'TR' ? content : oneLine(content)) ?? '',
    })
    .addRule('rows', { filter: ['thead', 'tbody', 'tfoot'], replacement: (rows) => rows });
}
