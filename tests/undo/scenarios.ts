import fs from 'node:fs';
import type { Change } from '../../src/diff/changes';
import { idsOf, type Window } from './workbench';

export const FILES = {
  'a.md': 'the first note\n',
  'b.md': 'the second note\n',
  'cites.md': 'see [[a]]\n',
  'd/old.md': 'an old note\n',
  'scan.pdf': 'large '.repeat(50_000),
};

export const toolCall = (window: Window) =>
  window.tryTool([
    { kind: 'move', from: 'a.md', to: 'x/y.md' },
    window.writing('cites.md', 'see [[x/y]], which is a good deal longer than it was\n'),
    window.writing('new/note.md', 'a new note\n'),
    { kind: 'delete', path: 'd', before: null },
  ]);

/** Swaps two notes and turns a folder into a file, so that undoing it must first move things aside. */
export const command = ({ at, put, command }: Window) =>
  command(() => {
    for (const [from, to] of [
      ['a.md', 'tmp'],
      ['b.md', 'a.md'],
      ['tmp', 'b.md'],
    ])
      fs.renameSync(at(from), at(to));
    fs.rmSync(at('d'), { recursive: true });
    put('d', 'now a file\n');
    put('cites.md', 'cut\n');
    put('scan.pdf', 'cut\n');
    put('made/by/command.md', 'made\n');
    fs.chmodSync(at('a.md'), 0o600);
  });

export async function tryUndo({ checkpoints }: Window, changes: Change[]) {
  return checkpoints.undo('chat', await checkpoints.planUndo(idsOf(changes)), {});
}
