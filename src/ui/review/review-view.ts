import { ItemView, Scope, type ViewStateResult, type WorkspaceLeaf } from 'obsidian';
import { reviewText } from '../../i18n/editor-review';
import { showErrors } from '../base/show-errors';
import type { LazyServices } from '../services';
import { REVIEW_VIEW, type ReviewSource } from './open-review';

const isSource = (state: unknown): state is ReviewSource =>
  ['chatId', 'questionId', 'name'].every((key) => typeof (Object(state) as Record<string, unknown>)[key] === 'string');

/** The files of a waiting card, as text that can be edited. */
export class ReviewView extends ItemView {
  private source: ReviewSource | null = null;
  private unmount: (() => void) | null = null;

  constructor(
    leaf: WorkspaceLeaf,
    private readonly services: LazyServices,
  ) {
    super(leaf);
    // Keeps Obsidian's hotkeys off the editor's own keys.
    this.scope = new Scope(this.app.scope);
    this.scope.register(['Mod'], 'Enter', () => true);
    this.scope.register(['Mod', 'Shift'], 'Backspace', () => true);
    for (const key of ['ArrowUp', 'ArrowDown']) this.scope.register(['Alt'], key, () => true);
  }

  override getViewType(): string {
    return REVIEW_VIEW;
  }

  override getDisplayText(): string {
    return reviewText.tab({ name: this.source?.name ?? '' });
  }

  override getIcon(): string {
    return 'file-pen-line';
  }

  override getState(): Record<string, unknown> {
    return { ...this.source };
  }

  override async setState(state: unknown, result: ViewStateResult): Promise<void> {
    if (isSource(state)) {
      this.source = state;
      this.app.workspace.onLayoutReady(() => showErrors(this.draw(state)));
    }
    await super.setState(state, result);
  }

  private async draw(source: ReviewSource): Promise<void> {
    const [{ mountReviewTab }, services] = await Promise.all([import('./ReviewTab'), this.services()]);
    if (this.source !== source) return;
    this.contentEl.addClass('csl-review-view');
    this.unmount = mountReviewTab(this.contentEl, services, source, () => this.leaf.detach());
  }

  override onClose(): Promise<void> {
    this.source = null;
    this.unmount?.();
    return Promise.resolve();
  }
}
