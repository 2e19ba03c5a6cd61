/** What a call reports and what a change card says match the disk. */
import type { Call } from '../model';
import { type Files, isVisible, markersIn, noteAt, notesIn } from '../notes';
import { all, changeCards, changeRows, labelOf, textOf, turns } from '../pane';
import { Broken } from './broken';

const writesItsWord = (call: Call): boolean => Boolean(call.changes) && JSON.stringify(call.input).includes(call.word);

/** A marker can rightly stand in a version that the user kept as a second file, and in a link to a moved note. */
const visibleIn = (files: Files): string =>
  [...files]
    .filter(([path]) => isVisible(path) && !path.includes('(undone'))
    .join()
    .replace(/\[\[.*?\]\]/g, '');

export class Labels {
  /** The calls whose marker has been seen in the vault. */
  private readonly landed = new Map<string, Call>();
  private readonly calls = new Map<string, Call>();
  /** Notes of which a later act may rightly have taken a marker away, or brought one back. */
  private readonly unjudged = new Set<string>();

  /** Notes in which the user has chosen between versions, and so may have dropped a later change. */
  private readonly chosen = new Set<string>();

  /** Markers that were gone, and that the user has brought back by choosing a version that showed them. */
  private readonly broughtBack = new Set<string>();

  onRestoredVersion(shown: string, files: Files): void {
    const visible = visibleIn(files);
    for (const word of markersIn(shown)) if (!visible.includes(word)) this.broughtBack.add(word);
  }

  onChoice(text: string): void {
    for (const note of notesIn(text)) this.chosen.add(note);
  }

  onCall(call: Call): void {
    if (writesItsWord(call)) this.calls.set(call.word, call);
  }

  excuse(text: string): void {
    for (const note of notesIn(text)) this.unjudged.add(note);
  }

  look(files: Files): void {
    for (const word of markersIn([...files].join())) {
      const call = this.calls.get(word);
      if (!call || this.landed.has(word)) continue;
      const moves = [...this.landed.values(), call].filter(({ wholeFile, changes }) => {
        return wholeFile && noteAt(changes?.[0] ?? '') === noteAt(call.changes?.[0] ?? '');
      });
      if (moves.length > 1) this.excuse(String(call.changes));
      this.landed.set(word, call);
    }
  }

  checkResult(call: Call, isError: boolean, text: string): void {
    if (call.tool === 'shell' || !this.calls.has(call.word) || this.unjudged.has(noteAt(String(call.changes)))) return;
    // A call that a kill interrupted may have been rolled back. If it was not, the next look finds it again.
    if (isError && text.startsWith('Interrupted')) this.landed.delete(call.word);
    if (!isError && !this.landed.has(call.word))
      throw new Broken('approved', 'a call that is reported as done is not on disk', `${call.word}: ${text}`);
  }

  checkCards(files: Files): void {
    const visible = visibleIn(files);
    const anywhere = [...files].join();
    for (const turn of turns()) {
      const card = changeCards(turn).find((each) => !textOf(each).includes('rewound'));
      const isUndone = all('button', card).some((button) => labelOf(button) === 'Undone');
      for (const word of new Set(card ? markersIn(textOf(turn)) : [])) {
        const call = this.landed.get(word);
        const note = noteAt(String(call?.changes));
        // The marker of an earlier call can show in this turn's diffs and paths too.
        if (!call || this.unjudged.has(note) || !this.isMadeIn(turn, word)) continue;
        // A file has two rows when only some of its changes are surely the AI's.
        const rows = changeRows(card)
          .map(textOf)
          .filter((row) => row.includes(note));
        const areAll = (fits: (row: string) => boolean): boolean => rows.length > 0 && rows.every(fits);
        const fail = (what: string): Broken => new Broken('approved', what, `${word} in ${note}: ${textOf(card)}`);
        if (isUndone || areAll((row) => row.includes('Reverted'))) {
          if (visible.includes(word) && !this.broughtBack.has(word))
            throw fail('a card says undone, but the change is on disk');
        } else if (
          areAll((row) => !/Reverted|kept/.test(row)) &&
          !call.wholeFile &&
          !this.chosen.has(note) &&
          !anywhere.includes(word)
        ) {
          throw fail('a card offers to undo a change that is not on disk');
        }
      }
    }
  }

  private isMadeIn(turn: Element, word: string): boolean {
    return all('p', turn).some((reply) => textOf(reply).startsWith('Well,') && textOf(reply).includes(word));
  }
}
