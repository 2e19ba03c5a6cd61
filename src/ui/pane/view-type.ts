import type { App } from 'obsidian';
import type { PaneState } from './pane-state';

export const CHAT_VIEW = 'consilience-chat';
export const CHAT_ICON = 'messages-square';

/** A background tab holds a placeholder, which has no pane. */
export const loadedPanes = ({ workspace }: App): PaneState[] =>
  workspace.getLeavesOfType(CHAT_VIEW).flatMap(({ view }) => (view as { pane?: PaneState | null }).pane ?? []);
