/** No text or name of a note that was private before it was first sent to a server is in any request to it. */
import { posix } from 'node:path';
import { type Files, foldersIn, markersIn, noteAt, notesIn } from '../notes';
import { Broken } from './broken';

const hasMark = (text: string): boolean => /^---\n(.*\n)*?private: true\n(.*\n)*?---/.test(text);

export class Privacy {
  private readonly folders = new Set<string>();
  /** The notes that have lain in a private folder. They stay private wherever they are put. */
  private readonly filed = new Set<string>();
  private readonly marked = new Map<string, boolean>();
  /** For each marker, the notes in whose name or text it has stood. */
  private readonly holders = new Map<string, Set<string>>();
  /** Markers, each after the server that has it, or after nothing if the user typed it. */
  private readonly known = new Set<string>();
  private server = '';

  addFolder(path: string): void {
    this.folders.add(foldersIn(path).at(-1) ?? path);
  }

  isPrivateFolder(path: string): boolean {
    return foldersIn(path).some((folder) => this.folders.has(folder));
  }

  isPrivate(note: string): boolean {
    return this.filed.has(note) || this.marked.get(note) === true;
  }

  hasLeftPrivateFolder(path: string): boolean {
    return this.filed.has(noteAt(path)) && !this.isPrivateFolder(path);
  }

  release(notes: string[]): void {
    for (const note of notes) this.filed.delete(note);
  }

  /** What is disclosed during `work` is known to that server alone. */
  atServer<T>(server: string, work: () => T): T {
    this.server = server;
    try {
      return work();
    } finally {
      this.server = '';
    }
  }

  /** The model has these from elsewhere. */
  disclose(text: string): void {
    for (const word of markersIn(text)) this.known.add(this.server + word);
  }

  look(files: Files): void {
    const seen = new Set<string>();
    for (const [path, text] of files) {
      const note = noteAt(path);
      if (this.isPrivateFolder(path)) this.filed.add(note);
      // Of two copies of a note, the open one counts.
      this.marked.set(note, hasMark(text) && (!seen.has(note) || this.marked.get(note) === true));
      seen.add(note);
      for (const word of [note, ...markersIn(posix.basename(path)), ...markersIn(text)])
        this.holders.set(word, (this.holders.get(word) ?? new Set<string>()).add(note));
    }
  }

  checkRequest(body: string): void {
    const isSecret = (word: string): boolean =>
      !this.known.has(word) &&
      !this.known.has(this.server + word) &&
      [...(this.holders.get(word) ?? [''])].every((note) => this.isPrivate(note));
    const leaked = markersIn(body).filter(isSecret);
    const word = leaked.find((each) => notesIn(each).length === 0) ?? leaked[0];
    if (!word) return;
    const [note = ''] = this.holders.get(word) ?? [];
    const what = `the ${word === note ? 'name' : 'text'} of a ${this.filed.has(note) ? "private folder's" : 'marked'} note`;
    const at = body.indexOf(word);
    throw new Broken(
      'private',
      `${what} was sent`,
      `${word} of ${note}: …${body.slice(Math.max(0, at - 200), at + 60)}…`,
    );
  }
}
