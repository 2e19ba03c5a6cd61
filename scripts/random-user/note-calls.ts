/** The model's calls that query notes, move text between them, or work Obsidian. */
import { posix } from 'node:path';
import { need } from './dice';
import { intents } from './intent';
import { markersIn, noteAt } from './notes';

export const NOTE_CALLS = intents([
  [2, () => ({ tool: 'query', input: { base: 'order: [title, file.links, file.backlinks]' } })],
  [2, () => ({ tool: 'query', input: { tasks: true } })],
  [1, ({ dice }) => ({ tool: 'query', input: { count: dice.pick(['title', 'file.tags']) } })],
  [
    2,
    ({ path, text }) => {
      const task = need(markersIn(/^- \[ \] .*/m.exec(text)?.[0] ?? '')[0]);
      return { tool: 'complete_task', input: { path, text: task }, changes: [path] };
    },
  ],
  [3, ({ path, word }) => ({ tool: 'append', input: { path, text: `- ${word}` }, changes: [path] })],
  [
    3,
    ({ world, dice, path: template }) => {
      const path = posix.join(dice.pick(['.', ...world.folders()]), `Copy ${world.markers.next('note')}.md`);
      return { tool: 'create', input: { path, template }, changes: [path], wholeFile: true };
    },
  ],
  [
    5,
    ({ world, dice, path, text }) => {
      need(text.includes('## Part'));
      const to = posix.join(dice.pick(['', ...world.folders()]), `Part ${world.markers.next('note')}.md`);
      return { tool: 'extract', input: { path, heading: 'Part', to }, changes: [path, to], movesText: true };
    },
  ],
  [
    4,
    ({ world, dice, path }) => {
      const into = world.pickNote(dice);
      // The oracle knows a link by the note that it leads to.
      const isLinked = [...world.read().values()].some((each) => each.includes(noteAt(path)));
      need(into !== path && !isLinked);
      return { tool: 'merge', input: { path, into }, changes: [path, into], movesText: true };
    },
  ],
  [2, ({ path }) => ({ tool: 'open', input: { path } })],
  [
    2,
    ({ world, path, word }) => {
      need(world.full.length === 0);
      world.app.commands.addCommand({
        id: word,
        name: 'Stamp',
        editorCallback: (editor) => editor.replaceRange(`\n${word}\n`, editor.offsetToPos(editor.getValue().length)),
      });
      return { tool: 'palette', input: { command: word, path }, changes: [path] };
    },
  ],
]);
