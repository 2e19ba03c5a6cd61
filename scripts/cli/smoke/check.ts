import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { id } from '../../../manifest.json';
import { type ReceivedRequest, type Script, toolUse } from '../../../tests/support/fake-api';
import { bundleScript } from '../../build';
import { SCRIPTED_MODEL, startScriptedModel } from '../../preview/scripted-model';
import type { Given, Part } from './in-app';
import { EDITED, FOLDER, MESSAGE, NOTE, PASSAGE } from './notes';

/** Runs one command of Obsidian's own command line and gives its output. */
export type ObsidianCli = (...args: string[]) => Promise<string>;

const POLL_MS = 250;
const LOADING_MS = 5000;
/** For a part of the turn, and for the app to start again. */
const WORKING_MS = 180_000;
const PANE = `app.workspace.getLeavesOfType('${id}-chat')[0]?.view.containerEl`;
const OPEN_PANE = `app.commands.executeCommandById('${id}:open-chat')`;

/** What should hold, and an expression that is true in the app when it does. */
const CHECKS = {
  'The plugin is loaded': `app.plugins.plugins['${id}']`,
  'The chat pane shows its composer': `${PANE}.querySelector('textarea').isShown()`,
  'Excluded files can be read': `typeof app.vault.getConfig === 'function'`,
  'Secret storage is there': `app.secretStorage.getSecret('${id}-smoke') === null`,
  [`No folder is named "${FOLDER}" yet`]: `!app.vault.getAbstractFileByPath('${FOLDER}')`,
};

const REPLIES: Script[] = [
  toolUse('search', { query: 'quillwort kettle' }),
  ({ toolResults }: ReceivedRequest) =>
    toolResults[0]?.text.includes(PASSAGE)
      ? [`On Monday [[${NOTE}#L3]].`, toolUse('edit', { path: NOTE, edits: [{ old_text: PASSAGE, new_text: EDITED }] })]
      : 'Search did not find the note.',
  'Moved to Friday.',
];

/** Evaluates the code until its output matches. */
async function poll(cli: ObsidianCli, code: string, pattern: RegExp, ms: number): Promise<RegExpExecArray | null> {
  for (const start = Date.now(); Date.now() - start < ms; await pause(POLL_MS)) {
    const match = pattern.exec(await cli('eval', `code=${code}`).catch(() => ''));
    if (match) return match;
  }
  return null;
}

// The word is put together in the app, so that an error which quotes the code cannot pass.
const holdsSoon = async (cli: ObsidianCli, expression: string, ms = LOADING_MS): Promise<boolean> =>
  (await poll(cli, `(${expression}) ? 'con' + 'firmed' : 'no'`, /confirmed/, ms)) !== null;

async function failuresOf(cli: ObsidianCli, part: Part, given: Given): Promise<string[]> {
  // The command line reads backslashes in a value as escapes.
  const script = Buffer.from(bundleScript(join(__dirname, 'in-app.ts'))).toString('base64');
  await cli('eval', `code=eval(atob('${script}')),consilienceSmoke.start('${part}',${JSON.stringify(given)})`);
  const [, failure = `The check "${part}" did not end.`] =
    (await poll(cli, 'consilienceSmoke.outcome', /ended: ?(.*)/, WORKING_MS)) ?? [];
  return failure.trim() ? [failure.trim()] : [];
}

async function raisedErrors(cli: ObsidianCli): Promise<string[]> {
  const errors = await cli('dev:errors');
  return errors.includes(`plugin:${id}`) ? [`The plugin raised errors:\n${errors}`] : [];
}

async function restartAndUndo(cli: ObsidianCli, given: Given): Promise<string[]> {
  // The app may be gone before it answers.
  await cli('restart').catch(() => '');
  const isBack = `!window.consilienceSmoke && ${OPEN_PANE} && ${CHECKS['The chat pane shows its composer']}`;
  if (!(await holdsSoon(cli, isBack, WORKING_MS))) return ['Not so: The pane opens after a restart.'];
  return [...(await failuresOf(cli, 'undo', given)), ...(await raisedErrors(cli))];
}

/** Reloads the plugin and runs one whole turn on a note of its own, with a restart before the undo. Gives what failed. */
export async function smokeFailures(cli: ObsidianCli): Promise<string[]> {
  await cli('dev:errors', 'clear');
  await cli('plugin:reload', `id=${id}`);
  await holdsSoon(cli, OPEN_PANE);
  const failures: string[] = [];
  for (const [claim, expression] of Object.entries(CHECKS)) {
    if (!(await holdsSoon(cli, expression))) failures.push(`Not so: ${claim}.`);
  }
  if (failures.length > 0) return [...failures, ...(await raisedErrors(cli))];

  const model = await startScriptedModel(FOLDER, [{ message: MESSAGE, replies: REPLIES }], 'This is a script.');
  const given = { url: model.url, model: SCRIPTED_MODEL };
  failures.push(...(await failuresOf(cli, 'turn', given)), ...(await raisedErrors(cli)));
  if (failures.length === 0) failures.push(...(await restartAndUndo(cli, given)));
  failures.push(...(await failuresOf(cli, 'cleanUp', given)));
  await model.close();
  return [...failures, ...model.rejections.map(({ message }) => `A request was refused: ${message}`)];
}
