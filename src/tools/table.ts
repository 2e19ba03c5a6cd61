import type { Location } from './sources';

/** The result of a query, as the thread draws it. */
export interface ResultTable {
  /** What each row's first cell is: a file, a task, or a value that was counted. */
  of: 'files' | 'tasks' | 'counts';
  /** The titles of the cells. Files and tasks have a cell of their own before these. */
  columns: string[];
  /** One without a title when the rows are not grouped. */
  groups: TableGroup[];
  /** Rows in all, of which `groups` may hold only a page. */
  total: number;
  summaries: TableSummary[];
  /** By column, how many values its summaries leave out for being of another type. */
  strays?: [column: string, count: number][];
  /** How many rows are left out because a filter failed on them. */
  undecided?: number;
  /** The text of a `.base` file that gives this result, where Obsidian can show it. */
  base?: string;
}

export interface TableGroup {
  /** Empty for the rows that have no value. */
  title?: string;
  size: number;
  summaries: TableSummary[];
  /** `task` is a task's whole line. */
  rows: { at?: Location; task?: string; cells: string[] }[];
}

export interface TableSummary {
  name: string;
  column: string;
  value: string;
}
