import { dialog } from '../pane';
import type { World } from '../world';
import type { Actions } from './action';
import { CHAT_ACTIONS } from './chat';
import { CITATION_ACTIONS } from './citations';
import { CONNECTION_ACTIONS } from './connections';
import { EDITOR_ACTIONS } from './editor';
import { LEARNING_ACTIONS } from './learnings';
import { MACHINE_ACTIONS } from './machine';
import { MCP_ACTIONS } from './mcp';
import { MEANING_ACTIONS } from './meaning';
import { MODEL_ACTIONS } from './models';
import { RELATED_ACTIONS } from './related';
import { QUERY_ACTIONS } from './query';
import { REVIEW_ACTIONS } from './review';
import { SCREEN_ACTIONS } from './screen';
import { TRUST_ACTIONS } from './trust';
import { DIALOG_ACTIONS, UNDO_ACTIONS } from './undo';
import { NOTE_ACTIONS, OUTSIDE_ACTIONS, whileTyping } from './vault';

const ANY_TIME = { ...MACHINE_ACTIONS, ...OUTSIDE_ACTIONS };
const IN_WINDOW: Actions = {
  ...CHAT_ACTIONS,
  ...CITATION_ACTIONS,
  ...MODEL_ACTIONS,
  ...UNDO_ACTIONS,
  ...NOTE_ACTIONS,
  ...TRUST_ACTIONS,
  ...MCP_ACTIONS,
  ...EDITOR_ACTIONS,
  ...REVIEW_ACTIONS,
  ...QUERY_ACTIONS,
  ...RELATED_ACTIONS,
  ...MEANING_ACTIONS,
  ...LEARNING_ACTIONS,
  ...CONNECTION_ACTIONS,
  ...SCREEN_ACTIONS,
  'allow while typing': [15, whileTyping(CHAT_ACTIONS.allow)],
  'undo while typing': [5, whileTyping(UNDO_ACTIONS.undo)],
};

export const ACTIONS: Actions = { ...ANY_TIME, ...IN_WINDOW, ...DIALOG_ACTIONS };

/** The names of the actions that are within reach. A dialog covers the window. */
export function withinReach(world: World): string[] {
  return Object.keys({ ...ANY_TIME, ...(world.isOpen && (dialog() ? DIALOG_ACTIONS : IN_WINDOW)) });
}
