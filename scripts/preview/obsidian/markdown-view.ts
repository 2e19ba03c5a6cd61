import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { defineLanguageFacet, HighlightStyle, Language, syntaxHighlighting } from '@codemirror/language';
import { Compartment, EditorState, StateEffect, StateField, type Extension } from '@codemirror/state';
import { Decoration, EditorView, keymap, type DecorationSet } from '@codemirror/view';
import { styleTags, tags } from '@lezer/highlight';
import type { EditorPosition, EditorRange } from 'obsidian';
import { Editor } from './editor';
import { getFrontMatterInfo } from './front-matter';
import { markdownParser } from './markdown-syntax';
import { Menu } from './menu';
import { ReadingView } from './reading-view';
import { resolveSubpath } from './subpath';
import { TextFileView } from './view';

interface Place {
  line?: number;
  subpath?: string;
  match?: { matches: [number, number][] };
  cursor?: Partial<EditorRange>;
  focus?: boolean;
}

const constant = <T>(value: T): StateField<T> => StateField.define({ create: () => value, update: (same) => same });

export const editorInfoField = constant<MarkdownView | null>(null);

const flash = StateEffect.define<{ from: number; to: number }>();
const flashing = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, selection }) {
    const range = effects.find((effect) => effect.is(flash))?.value as { from: number; to: number } | undefined;
    if (range && range.to > range.from)
      return Decoration.set(Decoration.mark({ class: 'is-flashing' }).range(range.from, range.to));
    return docChanged || selection ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});

const frontMatterMark = EditorView.decorations.compute(['doc'], ({ doc }) => {
  const { exists, contentStart } = getFrontMatterInfo(doc.sliceString(0, 10_000));
  return Decoration.set(exists ? Decoration.mark({ class: 'cm-hmd-frontmatter' }).range(0, contentStart) : []);
});

const basics: Extension = [
  history(),
  keymap.of([...defaultKeymap, ...historyKeymap]),
  EditorView.lineWrapping,
  flashing,
  frontMatterMark,
  new Language(
    defineLanguageFacet(),
    markdownParser.configure({ props: [styleTags({ 'WikiLink Hashtag': tags.link })] }),
  ),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.heading1, class: 'cm-header-1' },
      { tag: tags.heading2, class: 'cm-header-2' },
      { tag: [tags.heading, tags.strong], class: 'cm-strong' },
      { tag: tags.link, class: 'cm-link' },
      { tag: tags.monospace, class: 'cm-inline-code' },
      { tag: tags.processingInstruction, class: 'cm-formatting' },
    ]),
  ),
];

const fromPlugins = new Compartment();

/** A source-mode editor and a reading view. As in Obsidian, the editor's text has line feeds only, and typing saves it that way. */
export class MarkdownView extends TextFileView {
  private readonly sourceEl = this.contentEl.createDiv('markdown-source-view mod-cm6');
  readonly editor = new Editor(new EditorView({ parent: this.sourceEl }));
  private readonly reading = new ReadingView(this.contentEl);
  hoverPopover = null;
  private isShowingDisk = false;

  getViewType(): string {
    return 'markdown';
  }
  getMode(): string {
    return this.sourceEl.hidden ? 'preview' : 'source';
  }
  override getState(): Record<string, unknown> {
    return { ...super.getState(), mode: this.getMode() };
  }

  /** A tab keeps its mode when another note opens in it. */
  override async setState(state: Record<string, unknown>): Promise<void> {
    await super.setState(state);
    if (state.mode && state.mode !== this.getMode()) await this.toggleMode();
  }

  async toggleMode(): Promise<void> {
    await this.save();
    [this.sourceEl.hidden, this.reading.el.hidden] = [this.reading.el.hidden, this.sourceEl.hidden];
    this.reading.draw(this.sourceEl.hidden ? this.getViewData() : '');
    this.app.workspace.layoutChanged();
  }

  getViewData(): string {
    return this.editor.getValue();
  }

  override onload(): void {
    super.onload();
    this.register(() => this.editor.cm.destroy());
    this.contentEl.addEventListener('contextmenu', (event) => {
      event.preventDefault();
      const menu = new Menu();
      this.app.workspace.trigger('editor-menu', menu, this.editor, this);
      menu.showAtMouseEvent(event);
    });
  }

  setViewData(text: string, clear: boolean): void {
    const { cm } = this.editor;
    if (this.getMode() === 'preview') this.reading.draw(text);
    if (clear) return cm.setState(EditorState.create({ doc: text, extensions: this.extensions() }));
    // Only the part that differs is replaced, so the cursor and marks elsewhere stay.
    const [before, after] = [this.getViewData(), text.replace(/\r\n?/g, '\n')];
    const shorter = Math.min(before.length, after.length);
    let [head, tail] = [0, 0];
    while (head < shorter && before[head] === after[head]) head++;
    while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
    this.isShowingDisk = true;
    cm.dispatch({ changes: { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) } });
    this.isShowingDisk = false;
  }

  reconfigure(): void {
    this.editor.cm.dispatch({ effects: fromPlugins.reconfigure([...this.app.workspace.editorExtensions]) });
  }

  override setEphemeralState(place: Place): void {
    const { editor } = this;
    const range = this.rangeOf(place);
    if (this.getMode() === 'preview') return range && this.reading.highlight(range[0].line, range[1].line);
    if (range) {
      editor.setCursor(range[0]);
      editor.scrollIntoView({ from: range[0], to: range[1] }, true);
      editor.cm.dispatch({
        effects: flash.of({ from: editor.posToOffset(range[0]), to: editor.posToOffset(range[1]) }),
      });
    }
    if (place.cursor?.from) editor.setSelection(place.cursor.from, place.cursor.to);
    if (place.focus) editor.focus();
  }

  private rangeOf({ line, subpath, match }: Place): [EditorPosition, EditorPosition] | undefined {
    const found = match?.matches[0];
    if (found) return [this.editor.offsetToPos(found[0]), this.editor.offsetToPos(found[1])];
    const cache = this.file && this.app.metadataCache.getFileCache(this.file);
    const at = (subpath && cache ? resolveSubpath(cache, subpath)?.start.line : undefined) ?? line;
    return at === undefined
      ? undefined
      : [
          { line: at, ch: 0 },
          { line: at, ch: Infinity },
        ];
  }

  private extensions(): Extension {
    const { workspace } = this.app;
    const onUpdate = EditorView.updateListener.of(({ docChanged }) => {
      if (!docChanged) return;
      if (!this.isShowingDisk) this.requestSave();
      workspace.trigger('editor-change', this.editor, this);
    });
    return [basics, onUpdate, editorInfoField.init(() => this), fromPlugins.of([...workspace.editorExtensions])];
  }
}
