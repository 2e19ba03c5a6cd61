/** What the user does to notes in Obsidian, and what sync or another program does to them on disk. */
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { MarkdownView } from '../../preview/obsidian/markdown-view';
import { type Dice, need } from '../dice';
import { noteAt, notesIn, noteText, VALUE, varied } from '../notes';
import type { World } from '../world';
import { type Action, actions } from './action';

interface Splice {
  from: number;
  to?: number;
  insert: string;
}

const spliced = (text: string, { from, to = from, insert }: Splice): string =>
  text.slice(0, from) + insert + text.slice(to);

const propertiesIn = (text: string): string => /^---\n[^]*?^---\n/m.exec(text.startsWith('---') ? text : '')?.[0] ?? '';

/** A new word, a changed value or a new tag. */
function someWriting(world: World, dice: Dice, text: string): Splice {
  const word = world.markers.next('text');
  const head = propertiesIn(text);
  const values = [...text.matchAll(VALUE)];
  const tags = /^tags:\n( *- ).*\n/m.exec(head);
  if (tags && dice.chance(0.6)) return { from: tags.index + tags[0].length, insert: `${tags[1]}${word}\n` };
  if (values.length > 0 && dice.chance(0.5)) {
    const { 0: value, index } = dice.pick(values);
    return { from: index, to: index + value.length, insert: varied(value, dice) };
  }
  const ends = [...text.matchAll(/\n|$/g)].map(({ index }) => index).filter((index) => index >= head.length);
  return { from: dice.pick(ends), insert: `${dice.pick([' ', '\n'])}${word}` };
}

function privateMark(text: string): Splice {
  need(!text.includes('private:'));
  return propertiesIn(text) ? { from: 4, insert: 'private: true\n' } : { from: 0, insert: '---\nprivate: true\n---\n' };
}

export function record(world: World, path: string, change: Splice): void {
  world.log(`${path}: ${JSON.stringify(change)}`);
  world.oracle.approvals.expect(path);
  world.oracle.onWritten(change.insert);
}

async function open(world: World, path: string): Promise<MarkdownView> {
  const { workspace, vault } = world.app;
  // Unlike Obsidian, the host does not share unsaved typing between two editors of a note.
  const [file, leaf] = [
    need(vault.getFileByPath(path)),
    world.editors().find((view) => view.file?.path === path)?.leaf ?? workspace.getLeaf(),
  ];
  await world.finish(() => leaf.openFile(file, { active: true }));
  return leaf.view as MarkdownView;
}

async function type(world: World, dice: Dice, write: (text: string) => Splice): Promise<void> {
  // Obsidian's own save would empty the note.
  need(!world.full.includes(world.root));
  const path = world.pickNote(dice);
  const { editor } = await open(world, path);
  const changes = write(editor.getValue());
  record(world, path, changes);
  editor.cm.dispatch({ changes, userEvent: 'input.type' });
  // The host drops unsaved typing when a file changes on disk, where Obsidian merges it.
  if (world.oracle.approvals.isClaimed(noteAt(path))) await world.saveEditors();
}

/** The action, with keys pressed in the open note while the plugin is in the middle of it. */
export const whileTyping =
  ([, act]: Action): Action[1] =>
  async (world, dice) => {
    const view = need(world.editors()[0]);
    need(world.full.length === 0 && !world.model.runsCommands);
    await act(world, dice);
    for (let keys = 0; keys < 4; keys++) {
      for (let turns = dice.below(40); turns > 0; turns--) await nextTurn();
      if (!world.editors().includes(view) || !view.file) return;
      const changes = someWriting(world, dice, view.editor.getValue());
      record(world, view.file.path, changes);
      view.editor.cm.dispatch({ changes, userEvent: 'input.type' });
    }
  };

async function writeOutside(world: World, dice: Dice, write: (text: string) => Splice): Promise<void> {
  need(!world.full.includes(world.root));
  await world.saveEditors();
  const path = world.pickNote(dice);
  need(!world.oracle.approvals.isClaimed(noteAt(path)));
  const text = need(world.onDisk().get(path));
  const change = write(text);
  record(world, path, change);
  const [location, draft] = [join(world.root, path), join(world.root, '.sync')];
  const byRename = dice.chance(0.5);
  writeFileSync(byRename ? draft : location, spliced(text, change));
  if (byRename) renameSync(draft, location);
}

/** A note or a folder, and the notes that go with it. */
async function pickToMove(world: World, dice: Dice): Promise<{ from: string; notes: string[] }> {
  await world.saveEditors();
  const from = dice.chance(0.6) ? world.pickNote(dice) : dice.pick(world.folders());
  const notes = notesIn(world.paths((path) => `${path}/`.startsWith(`${from}/`)).join());
  need(!notes.some((note) => world.oracle.approvals.isClaimed(note)));
  world.oracle.approvals.expect(notes.join());
  world.oracle.links.excuse();
  return { from, notes };
}

function destinationOf(world: World, dice: Dice, from: string): string {
  const name = posix.basename(from);
  const to = dice.chance(0.5)
    ? posix.join(posix.dirname(from), name.replace(/^\S+/, dice.pick(['Journal', 'Ideas', '記録'])))
    : posix.join(dice.pick(['', ...world.folders()]), name);
  need(!existsSync(join(world.root, to)) && !to.startsWith(`${from}/`));
  world.log(`${from} → ${to}`);
  return to;
}

export const NOTE_ACTIONS = actions({
  'open a note': [
    3,
    async (world, dice) => {
      const path = world.pickNote(dice);
      const { editor } = await open(world, path);
      const selects = dice.chance(0.5);
      world.log(selects ? `${path}, and selects all` : path);
      if (selects) editor.cm.dispatch({ selection: { anchor: 0, head: editor.getValue().length } });
      document.dispatchEvent(new Event('selectionchange'));
    },
  ],
  'type in a note': [9, (world, dice) => type(world, dice, (text) => someWriting(world, dice, text))],
  'mark a note private': [1.5, (world, dice) => type(world, dice, privateMark).then(() => world.saveEditors())],
  'rename or move': [
    3,
    async (world, dice) => {
      const { vault, fileManager } = world.app;
      need(!world.full.includes(world.root));
      const { from } = await pickToMove(world, dice);
      const [file, to] = [need(vault.getAbstractFileByPath(from)), destinationOf(world, dice, from)];
      await world.finish(() => fileManager.renameFile(file, to));
    },
  ],
  trash: [
    1.5,
    async (world, dice) => {
      const { vault, fileManager } = world.app;
      const { from, notes } = await pickToMove(world, dice);
      const file = need(vault.getAbstractFileByPath(from));
      world.log(from);
      world.oracle.labels.excuse(notes.join());
      await world.finish(() => fileManager.trashFile(file));
    },
  ],
});

export const OUTSIDE_ACTIONS = actions({
  'sync edits a note': [3, (world, dice) => writeOutside(world, dice, (text) => someWriting(world, dice, text))],
  'sync marks a note private': [0.7, (world, dice) => writeOutside(world, dice, privateMark)],
  'sync adds a note': [
    1,
    (world, dice) => {
      need(!world.full.includes(world.root));
      const path = posix.join(dice.pick(['', ...world.folders()]), `Synced ${world.markers.next('note')}.md`);
      const insert = noteText(world.markers, dice, dice.chance(0.3) ? ['private: true'] : []);
      record(world, path, { from: 0, insert });
      writeFileSync(join(world.root, path), insert);
    },
  ],
  'sync renames or moves': [
    2,
    async (world, dice) => {
      const { from } = await pickToMove(world, dice);
      renameSync(join(world.root, from), join(world.root, destinationOf(world, dice, from)));
    },
  ],
  'sync renames a note and saves it anew': [
    1.5,
    async (world, dice) => {
      need(!world.full.includes(world.root));
      const { from } = await pickToMove(world, dice);
      const [text, to] = [need(world.onDisk().get(from)), destinationOf(world, dice, from)];
      const change = someWriting(world, dice, text);
      record(world, to, change);
      writeFileSync(join(world.root, to), spliced(text, change));
      rmSync(join(world.root, from));
    },
  ],
  'sync deletes': [
    0.7,
    async (world, dice) => {
      const { from, notes } = await pickToMove(world, dice);
      const [location, inTrash] = [join(world.root, from), join(world.root, '.trash', posix.basename(from))];
      const forGood = dice.chance(0.3) || existsSync(inTrash);
      world.log(`${from}, ${forGood ? 'for good' : 'to the trash'}`);
      world.oracle.labels.excuse(notes.join());
      if (forGood) {
        for (const note of notes) world.oracle.words.releaseNote(note);
        return rmSync(location, { recursive: true });
      }
      mkdirSync(join(world.root, '.trash'), { recursive: true });
      renameSync(location, inTrash);
    },
  ],
});
