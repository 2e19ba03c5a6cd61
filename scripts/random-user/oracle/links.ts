/** A link that worked still works after the plugin's moves, edits and undos, as long as its note and heading exist. */
import { type Files, HEADING, isVisible, noteAt, notesIn, titleOf } from '../notes';
import { Broken } from './broken';

export class Links {
  /** Each as the note that holds it and the note that it leads to. */
  private whole = new Set<string>();
  private isExcused = false;

  /** The user or sync has changed a name or a text in this step, which mends nothing. */
  excuse(): void {
    this.isExcused = true;
  }

  check(files: Files): void {
    const notes = [...files].filter(([path]) => isVisible(path));
    const whole = new Set<string>();
    for (const [path, text] of notes) {
      for (const [link, name = '', heading] of text.matchAll(/\[\[([^\]#]*zqn[^\]#]*)(?:#([^\]]*))?\]\]/g)) {
        const [target, ...copies] = notes.filter(([each]) => noteAt(each) === notesIn(name).at(-1));
        if (!target || copies.length > 0 || path.includes('(undone')) continue;
        const key = `${noteAt(path)} ${noteAt(target[0])}`;
        const headings = target[1].match(HEADING)?.map((line) => line.slice(3)) ?? [];
        const isFound = name === titleOf(target[0]) || `${name}.md` === target[0];
        if (isFound && (!heading || headings.includes(heading))) whole.add(key);
        else if (this.whole.has(key) && !this.isExcused && (!isFound || headings.length > 0))
          throw new Broken('linked', 'a link that worked is broken', `${link} in ${path}: ${JSON.stringify(target)}`);
      }
    }
    [this.whole, this.isExcused] = [whole, false];
  }
}
