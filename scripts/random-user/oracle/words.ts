/** Every word that the user wrote is still in its note, chat or draft, or in the trash, unless they chose otherwise. */
import { type Files, markersIn, noteAt } from '../notes';
import { Broken } from './broken';

export class Words {
  /** For each marker in a note, the note, once it has been seen there. */
  private readonly inNotes = new Map<string, string | undefined>();
  /** Those that the user has let go from a note, though not together with the whole file. */
  private readonly replaceable = new Set<string>();
  /** The notes between which a call may carry text, and the words that have stood in them. */
  private readonly movable = new Set<string>();
  private readonly saved = new Set<string>();
  private readonly inChats = new Set<string>();

  oweInNote(text: string): void {
    for (const word of markersIn(text)) if (word.startsWith('zqt')) this.inNotes.set(word, undefined);
  }

  oweInChat(word: string): void {
    this.inChats.add(word);
  }

  release(text: string): void {
    for (const word of markersIn(text)) {
      this.inNotes.delete(word);
      this.inChats.delete(word);
    }
  }

  /** For a word that was typed into a proposal. One that is in a note stays owed there. */
  releaseTyped(word: string): void {
    this.inChats.delete(word);
  }

  releaseNote(note: string): void {
    for (const [word, place] of this.inNotes) if (place === note) this.inNotes.delete(word);
  }

  allowReplacing(text: string): void {
    for (const word of markersIn(text)) this.replaceable.add(word);
  }

  allowMoving(paths: string[]): void {
    for (const path of paths) this.movable.add(noteAt(path));
  }

  /** Typing that Obsidian had not saved dies with it. */
  releaseUnsaved(): void {
    for (const word of this.inNotes.keys()) if (!this.saved.has(word)) this.inNotes.delete(word);
  }

  lookAtDisk(files: Files): void {
    for (const word of markersIn([...files.values()].join())) {
      this.saved.add(word);
      // A rewording that has landed is part of the AI's change, and goes with its undo.
      if (word.startsWith('zqt')) this.releaseTyped(word);
    }
  }

  checkNotes(files: Files): void {
    for (const [word, note] of this.inNotes) {
      if (note && this.movable.has(note)) this.movable.add(word);
      const places = [...files].filter(([path]) => !note || this.movable.has(word) || noteAt(path) === note);
      const found = places.find(([, text]) => text.includes(word));
      if (found) this.inNotes.set(word, noteAt(found[0]));
      else if (this.replaceable.has(word) && places.length > 0) this.inNotes.delete(word);
      else {
        const what = places.length > 0 ? 'words are gone from a note' : 'a note is gone, and not to the trash';
        throw new Broken('kept', what, `${word} of ${note}: ${JSON.stringify(note ? places : [])}`);
      }
    }
  }

  /** The markers of messages and drafts that `text` lacks. */
  missingFrom(text: string): string[] {
    return [...this.inChats].filter((word) => !text.includes(word));
  }
}
