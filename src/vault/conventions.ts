/** How the user has set up the vault, in Obsidian and in the plugins that take over from it. */
export interface Conventions {
  daily: PeriodicNotes;
  /** Only the Periodic Notes plugin has these. */
  weekly?: PeriodicNotes;
  /** The formats are those of a bare `{{date}}` and `{{time}}`. */
  templates: { folder?: string; dateFormat: string; timeFormat: string };
  /** Where Obsidian puts a new note: `''` is the root, and null is beside the open note. */
  newNoteFolder: string | null;
  /** By property name: text, multitext, number, checkbox, date, datetime, tags or aliases. Only those that were set. */
  propertyTypes: Record<string, string>;
}

/** Notes that are named after a day or a week. Days are written `YYYY-MM-DD`. */
export interface PeriodicNotes {
  folder: string;
  /** In Moment's syntax. It may hold slashes, which make folders. */
  format: string;
  /** The path of its template, with `.md`. */
  template?: string;
  pathOf(day: string): string;
  /** The day that a note's path stands for, if it is one of these notes. */
  dayOf(path: string): string | undefined;
}
