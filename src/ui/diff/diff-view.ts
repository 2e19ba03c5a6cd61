import { type App, ItemView, type ViewStateResult, type WorkspaceLeaf } from 'obsidian';
import { diffText } from '../../i18n/undo';
import { nameOf } from '../../paths';
import type { LazyServices } from '../services';
import type { DiffSource } from './diff-source';

export const DIFF_VIEW = 'consilience-diff';

export const openFullDiff = (app: App, source: DiffSource): Promise<void> =>
  app.workspace.getLeaf('tab').setViewState({ type: DIFF_VIEW, state: source, active: true });

const isSource = (state: unknown): state is DiffSource =>
  typeof state === 'object' && state !== null && 'path' in state && typeof state.path === 'string';

/** A whole file before and after a change. */
export class DiffView extends ItemView {
  private source: DiffSource | null = null;
  private unmount: (() => void) | null = null;

  constructor(
    leaf: WorkspaceLeaf,
    private readonly services: LazyServices,
  ) {
    super(leaf);
  }

  override getViewType(): string {
    return DIFF_VIEW;
  }

  override getDisplayText(): string {
    return diffText.tab({ name: nameOf(this.source?.path ?? '') });
  }

  override getIcon(): string {
    return 'file-diff';
  }

  override getState(): Record<string, unknown> {
    return { ...this.source };
  }

  override async setState(state: unknown, result: ViewStateResult): Promise<void> {
    if (isSource(state)) {
      this.source = state;
      this.app.workspace.onLayoutReady(() => void this.draw(state));
    }
    await super.setState(state, result);
  }

  private async draw(source: DiffSource): Promise<void> {
    const [{ mountFullDiff }, services] = await Promise.all([import('./FullDiff'), this.services()]);
    if (this.source === source) this.unmount = mountFullDiff(this.contentEl, services, source);
  }

  override onClose(): Promise<void> {
    this.source = null;
    this.unmount?.();
    return Promise.resolve();
  }
}
