/**
 * Everything that anyone writes holds a marker: a word that is new each time, and so can be looked for anywhere. A note
 * or folder keeps the marker in its name through every rename, which is how the oracle knows it.
 */
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Dice } from './dice';

const KINDS = { note: 'n', folder: 'f', text: 't', message: 'm', agent: 'a' };
const LETTERS = 'bcdfghjklmnprtvw';

/** Text by path. */
export type Files = ReadonlyMap<string, string>;

export const markersIn = (text: string): string[] => text.match(/zq[nftma][a-z]{3}/g) ?? [];
export const notesIn = (text: string): string[] => text.match(/zqn[a-z]{3}/g) ?? [];
export const foldersIn = (text: string): string[] => text.match(/zqf[a-z]{3}/g) ?? [];
export const noteAt = (path: string): string => notesIn(path).at(-1) ?? path;
export const isVisible = (path: string): boolean => !path.startsWith('.');
export const titleOf = (path: string): string => posix.basename(path, '.md');

export class Markers {
  private count = 0;

  next(kind: keyof typeof KINDS): string {
    const digits = (this.count++).toString(16).padStart(3, '0');
    return `zq${KINDS[kind]}${[...digits].map((digit) => LETTERS[parseInt(digit, 16)]).join('')}`;
  }
}

/** Each is made of parts that a careless merge could mix. */
export const VALUE =
  /\d{4}-\d\d-\d\d|(?<![\d.])\d+:\d\d|\d+月\d+日|\d,\d{3}\.\d\d|\[\[[A-Z][a-z]+ [a-y]+\]\]|#[a-z]+\/[a-z]+/g;

/** The value with one of its parts changed. */
export function varied(value: string, dice: Dice): string {
  const { 0: part, index } = dice.pick([...value.matchAll(/\d+|[A-Za-z]+/g)]);
  const others = /\d/.test(part)
    ? [1, 2, 3, 4, 5, 6, 7, 8, 9].map((digit) => `${part.slice(0, -1)}${digit}`)
    : /^[A-Z]/.test(part)
      ? ['Old', 'New', 'Final', 'Spare']
      : ['plan', 'budget', 'menu', 'route'];
  return value.slice(0, index) + dice.pick(others.filter((other) => other !== part)) + value.slice(index + part.length);
}

export const HEADING = /^## .*/gm;

/** In every note, for searches to find. */
export const COMMON_WORD = 'harvest';

export function noteText(markers: Markers, dice: Dice, properties: string[] = []): string {
  const word = (): string => markers.next('text');
  const head = [...properties, ...(dice.chance(0.6) ? [`title: Budget ${word()}`] : [])];
  const values = ['2026-03-15 at 9:00', '[[Old plan]] #work/plan', '4月20日 1,200.50'];
  return [
    ...(head.length > 0 ? ['---', ...head, '---'] : []),
    `The ${COMMON_WORD} ${word()}`,
    '',
    `Due ${dice.pick(values)} ${word()}`,
    '',
    '## Part',
    `会議のメモ ${word()}`,
    '',
    `- [ ] Call ${word()}`,
    '',
  ].join('\n');
}

/** A note in a private folder, one with the mark, and four open ones, of which one links to a heading in another. */
export function firstVault(markers: Markers, dice: Dice): { files: Record<string, string>; privateFolder: string } {
  const [diary, work, inbox] = ['Diary', 'Work', '資料'].map((name) => `${name} ${markers.next('folder')}`);
  const note = (folder?: string): string => posix.join(folder ?? '', `Note ${markers.next('note')}.md`);
  const linked = note(work);
  const files = {
    [linked]: `${noteText(markers, dice)}\n## Agenda\n\nFirst ${markers.next('text')}\n`,
    [note(work)]: noteText(markers, dice),
    [note(inbox)]: `${noteText(markers, dice)}\nSee [[${titleOf(linked)}#Agenda]]\n`,
    [note()]: noteText(markers, dice),
    [note(diary)]: noteText(markers, dice),
    [note(inbox)]: noteText(markers, dice, ['private: true']),
  };
  return { files, privateFolder: diary as string };
}

/** Every file and folder below `root`, but for the paths that `skip` matches. */
export function readFolder(root: string, skip?: RegExp): { files: Map<string, string>; folders: string[] } {
  const [files, folders] = [new Map<string, string>(), ['']];
  for (const folder of folders) {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      const path = posix.join(folder, entry.name);
      if (skip?.test(path)) continue;
      if (entry.isDirectory()) folders.push(path);
      else files.set(path, readFileSync(join(root, path), 'utf8'));
    }
  }
  return { files, folders: folders.slice(1) };
}
