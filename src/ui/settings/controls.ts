import type { Setting } from 'obsidian';
import { searchByMeaning } from '../meaning/settings';
import type { Services } from '../services';
import { address, connection, key } from './connection';
import { mcp } from './mcp';
import { limits, model, titles } from './model';
import { keptPrivate, pause, privateFolders, rules, sandbox, screen, startMode, webSearch } from './permissions';
import { checkpoints, folder } from './storage';

/** Each fills a named row. None may resolve with the `Setting`, whose `then` would make the promise loop for ever. */
export const CONTROLS = {
  connection,
  key,
  address,
  model,
  limits,
  titles,
  startMode,
  privateFolders,
  keptPrivate,
  rules,
  webSearch,
  screen,
  sandbox,
  pause,
  mcp,
  learningsFolder: folder('learningsFolder'),
  commandsFolder: folder('commandsFolder'),
  skillsFolder: folder('skillsFolder'),
  checkpoints,
  searchByMeaning,
} satisfies Record<string, (setting: Setting, services: Services) => void | Promise<void>>;
