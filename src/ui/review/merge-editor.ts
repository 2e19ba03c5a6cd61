/** An editor whose text is what Allow would write, shown against the file as it is. It is tied to no file. */
import { history, historyKeymap, insertNewline, standardKeymap } from '@codemirror/commands';
import {
  acceptChunk,
  Change,
  type Chunk,
  getChunks,
  getOriginalDoc,
  goToNextChunk,
  goToPreviousChunk,
  originalDocChangeEffect,
  rejectChunk,
  unifiedMergeView,
} from '@codemirror/merge';
import { Annotation, type ChangeSpec, ChangeSet, Compartment, EditorState, type Text } from '@codemirror/state';
import { type Command, Decoration, EditorView, highlightSpecialChars, keymap } from '@codemirror/view';
import { wordEdits } from '../../diff/passages';
import { reviewText } from '../../i18n/editor-review';
import { INVISIBLE } from '../base/escape-invisible';
import { isFirstClick } from '../base/keys';
import { splitChunksAtBlankLines } from './split-chunks';

splitChunksAtBlankLines();

/** The library's own diff works by letters, and gives up on a long note. */
function diffByWords(old: string, next: string): Change[] {
  let growth = 0;
  return wordEdits(old, next).map(({ start, end, text }) => {
    const from = start + growth;
    growth += text.length - (end - start);
    return new Change(start, end, from, from + text.length);
  });
}

const changesTo = (doc: Text, text: string): ChangeSpec[] =>
  wordEdits(doc.toString(), text).map(({ start, end, text: insert }) => ({ from: start, to: end, insert }));

const chunksOf = (state: EditorState): readonly Chunk[] => getChunks(state)?.chunks ?? [];

function chunkAtCursor(state: EditorState): Chunk | undefined {
  const { head } = state.selection.main;
  return chunksOf(state).find(({ fromB, endB }) => fromB <= head && head <= endB);
}

const currentChunk = EditorView.decorations.compute(['selection', 'doc'], (state) => {
  const chunk = chunkAtCursor(state);
  if (!chunk) return Decoration.none;
  const [first, last] = [state.doc.lineAt(chunk.fromB).number, state.doc.lineAt(chunk.endB).number];
  const line = Decoration.line({ class: 'csl-review-current' });
  return Decoration.set(
    Array.from({ length: last - first + 1 }, (_, at) => line.range(state.doc.line(first + at).from)),
  );
});

/** Decides on the change at the cursor, and goes on to the next. The key is used up even where there is none. */
const thenNext =
  (decide: Command): Command =>
  (view) => {
    decide(view);
    const { head } = view.state.selection.main;
    const next = chunksOf(view.state).find(({ endB }) => endB >= head) ?? chunksOf(view.state)[0];
    if (next) view.dispatch({ selection: { anchor: next.fromB }, scrollIntoView: true });
    return true;
  };

export const KEYS = { step: 'Alt-↓↑', accept: 'Mod-Enter', reject: 'Mod-Shift-Backspace' };

const keys = keymap.of([
  { key: 'Alt-ArrowDown', run: goToNextChunk, preventDefault: true },
  { key: 'Alt-ArrowUp', run: goToPreviousChunk, preventDefault: true },
  { key: KEYS.accept, run: thenNext(acceptChunk) },
  { key: KEYS.reject, run: thenNext(rejectChunk) },
  // The standard binding indents, and drops the spaces around the break.
  { key: 'Enter', run: insertNewline },
  ...standardKeymap,
  ...historyKeymap,
]);

function chunkButton(type: 'accept' | 'reject', action: (event: MouseEvent) => void): HTMLElement {
  const button = createEl('button', { text: reviewText[type](), attr: { type: 'button', name: type } });
  button.addEventListener('mousedown', (event) => event.preventDefault());
  button.addEventListener('click', (event) => isFirstClick(event) && action(event));
  return button;
}

const fromCard = Annotation.define<true>();
const editable = new Compartment();

interface Options {
  parent: HTMLElement;
  label: string;
  before: string;
  text: string;
  /** The user has typed, rejected or undone something. */
  onEdit(): void;
  /** The number of changes that are neither accepted nor rejected. */
  onCount(count: number): void;
}

export class MergeEditor {
  private readonly view: EditorView;

  constructor(options: Options) {
    const { parent, label, before, text } = options;
    const extensions = [
      history(),
      keys,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': label, spellcheck: 'true' }),
      highlightSpecialChars({ addSpecialChars: INVISIBLE }),
      editable.of([]),
      unifiedMergeView({
        original: before,
        gutter: false,
        allowInlineDiffs: true,
        syntaxHighlightDeletions: false,
        mergeControls: chunkButton,
        diffConfig: { override: diffByWords },
      }),
      currentChunk,
      EditorView.updateListener.of(({ state, transactions }) => {
        if (transactions.some((each) => each.docChanged && !each.annotation(fromCard))) options.onEdit();
        options.onCount(chunksOf(state).length);
      }),
    ];
    this.view = new EditorView({ parent, state: EditorState.create({ doc: text, extensions }) });
    const anchor = chunksOf(this.view.state)[0]?.fromB ?? 0;
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: 'center' }) });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  get length(): number {
    return this.view.state.doc.length;
  }

  /** Shows what was chosen elsewhere, with every change open again. The editor's undo takes it back. */
  show(before: string, text: string): void {
    const { state } = this.view;
    const original = getOriginalDoc(state);
    const changes = ChangeSet.of(changesTo(original, before), original.length);
    // One side at a time, as the library compares a new original with the text before the transaction.
    this.view.dispatch({ effects: originalDocChangeEffect(state, changes), selection: state.selection });
    this.view.dispatch({ changes: changesTo(state.doc, text), annotations: fromCard.of(true) });
  }

  step(direction: 'next' | 'previous'): void {
    (direction === 'next' ? goToNextChunk : goToPreviousChunk)(this.view);
    this.focus();
  }

  freeze(): void {
    this.view.dispatch({
      effects: editable.reconfigure([EditorState.readOnly.of(true), EditorView.editable.of(false)]),
    });
  }

  focus(): void {
    this.view.focus();
  }

  destroy(): void {
    this.view.destroy();
  }
}
