import { redo, undo } from '@codemirror/commands';
import { EditorView } from '@codemirror/view';
import type { EditorPosition, EditorRange, EditorTransaction } from 'obsidian';

export class Editor {
  constructor(readonly cm: EditorView) {}

  getValue(): string {
    return this.cm.state.doc.toString();
  }
  setValue(text: string): void {
    this.cm.dispatch({ changes: { from: 0, to: this.cm.state.doc.length, insert: text } });
  }
  somethingSelected(): boolean {
    return !this.cm.state.selection.main.empty;
  }
  getSelection(): string {
    return this.getRange(this.getCursor('from'), this.getCursor('to'));
  }
  replaceSelection(text: string): void {
    this.cm.dispatch(this.cm.state.replaceSelection(text));
  }
  getRange(from: EditorPosition, to: EditorPosition): string {
    return this.cm.state.sliceDoc(this.posToOffset(from), this.posToOffset(to));
  }
  replaceRange(text: string, from: EditorPosition, to = from): void {
    this.transaction({ changes: [{ text, from, to }] });
  }
  getCursor(side: 'from' | 'to' | 'head' | 'anchor' = 'head'): EditorPosition {
    return this.offsetToPos(this.cm.state.selection.main[side]);
  }
  setCursor(at: EditorPosition | number, ch = 0): void {
    this.setSelection(typeof at === 'number' ? { line: at, ch } : at);
  }
  focus(): void {
    this.cm.focus();
  }
  blur(): void {
    this.cm.contentDOM.blur();
  }
  hasFocus(): boolean {
    return this.cm.hasFocus;
  }
  undo(): void {
    undo(this.cm);
  }
  redo(): void {
    redo(this.cm);
  }

  setSelection(anchor: EditorPosition, head = anchor): void {
    this.cm.dispatch({ selection: { anchor: this.posToOffset(anchor), head: this.posToOffset(head) } });
  }

  transaction({ changes = [], replaceSelection, selection }: EditorTransaction): void {
    if (replaceSelection !== undefined) this.replaceSelection(replaceSelection);
    this.cm.dispatch({
      changes: changes.map(({ from, to = from, text }) => ({
        from: this.posToOffset(from),
        to: this.posToOffset(to),
        insert: text,
      })),
    });
    if (selection) this.setSelection(selection.from, selection.to);
  }

  scrollIntoView({ from }: EditorRange, center = false): void {
    this.cm.dispatch({
      effects: EditorView.scrollIntoView(this.posToOffset(from), { y: center ? 'center' : 'nearest' }),
    });
  }

  posToOffset({ line, ch }: EditorPosition): number {
    const { doc } = this.cm.state;
    if (line >= doc.lines) return doc.length;
    const { from, to } = doc.line(Math.max(0, line) + 1);
    return Math.min(from + ch, to);
  }

  offsetToPos(offset: number): EditorPosition {
    const { doc } = this.cm.state;
    const at = Math.min(offset, doc.length);
    return { line: doc.lineAt(at).number - 1, ch: at - doc.lineAt(at).from };
  }
}
