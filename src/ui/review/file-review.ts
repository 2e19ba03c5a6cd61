import { reviewText } from '../../i18n/editor-review';
import type { Review, ReviewTexts } from '../../permissions/review';
import { MergeEditor } from './merge-editor';

/** A longer text reaches the card in the pauses of typing, as each time it is compared in full. */
const LONG_TEXT = 100_000;
const PAUSE_MS = 300;

interface Options {
  parent: HTMLElement;
  file: { id: string; path: string };
  texts: ReviewTexts;
  /** Undefined once the card has gone. */
  review(): Review | undefined;
  /** `shown` is the editor's text before the edit. */
  onEdited(texts: ReviewTexts, shown: string): void;
  onCount(count: number): void;
}

/** Keeps an editor and the card's accepted text the same. The card holds it, so it outlives the tab. */
export class FileReview {
  readonly editor: MergeEditor;
  private texts: ReviewTexts;
  private timer: number | null = null;

  constructor(private readonly options: Options) {
    const { parent, file, texts } = options;
    this.texts = texts;
    this.editor = new MergeEditor({
      parent,
      label: reviewText.text(file),
      before: texts.before,
      text: texts.accepted,
      onEdit: () => this.sendSoon(),
      onCount: (count) => options.onCount(count),
    });
    parent.addEventListener('focusout', this.flush);
  }

  /** For each change of the chat. */
  follow(): void {
    const texts = this.options.review()?.texts(this.options.file.id);
    if (!texts || this.timer !== null) return;
    const isShown = texts.before === this.texts.before && texts.accepted === this.texts.accepted;
    this.texts = texts;
    if (!isShown) this.editor.show(texts.before, texts.accepted);
  }

  reset(): void {
    this.editor.show(this.texts.before, this.texts.proposed);
    this.send();
  }

  readonly flush = (): void => {
    if (this.timer !== null) this.send();
  };

  close(): void {
    this.flush();
    this.options.parent.removeEventListener('focusout', this.flush);
    this.editor.destroy();
  }

  private sendSoon(): void {
    if (this.editor.length <= LONG_TEXT) return this.send();
    window.clearTimeout(this.timer ?? undefined);
    this.timer = window.setTimeout(this.flush, PAUSE_MS);
  }

  private send(): void {
    window.clearTimeout(this.timer ?? undefined);
    this.timer = null;
    const shown = this.texts.accepted;
    this.texts = { ...this.texts, accepted: this.editor.text };
    this.options.review()?.accept(this.options.file.id, this.texts.accepted);
    this.options.onEdited(this.texts, shown);
  }
}
