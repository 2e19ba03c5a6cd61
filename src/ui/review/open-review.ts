import type { App } from 'obsidian';

export const REVIEW_VIEW = 'consilience-review';

/** Names the card and holds none of its text, because Obsidian writes a tab's state into the vault. */
export type ReviewSource = { chatId: string; questionId: string; name: string };

/** A card has at most one tab. */
export async function openReview({ workspace }: App, source: ReviewSource): Promise<void> {
  const open = workspace
    .getLeavesOfType(REVIEW_VIEW)
    .find((leaf) => leaf.getViewState().state?.questionId === source.questionId);
  const leaf = open ?? workspace.getLeaf('tab');
  if (!open) await leaf.setViewState({ type: REVIEW_VIEW, state: source, active: true });
  await workspace.revealLeaf(leaf);
  workspace.setActiveLeaf(leaf, { focus: true });
  leaf.view.containerEl.querySelector<HTMLElement>('[contenteditable=true]')?.focus();
}
