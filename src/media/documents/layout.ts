const oneLine = (text: string): string => text.replace(/\s*\n\s*/g, ' ').trim();

export const heading = (level: number, text: string): string =>
  text.trim() && `${'#'.repeat(Math.min(level, 6))} ${oneLine(text)}`;

/** Marks at the start of a line would be taken for a heading, properties or code, and so misplace citations. */
export const paragraph = (text: string): string => text.trim().replace(/^(?=#+\s|---|```|~~~)/gm, '\\');

export const tableRow = (cells: string[]): string =>
  `| ${cells.map((cell) => oneLine(cell).replaceAll('|', '\\|')).join(' | ')} |`;

export const joinBlocks = (blocks: string[]): string => blocks.filter(Boolean).join('\n\n');

/** So that the model knows that there is more than it was given. */
export const CHART = '[A chart, which is not read.]';
export const PICTURE = '[A picture, which is not read.]';
