/** Divides the text that the user chose for a file among the calls that write it, so that each stands or falls alone. */
import type { FileEdit } from '../diff/changes';
import { splitLines } from '../diff/tokens';
import type { EditOf } from '../files/virtual-vault';
import { extensionOf } from '../paths';
import { textOrEmpty } from '../text/file-text';
import { firstBytes, type NetFile, ownWrites } from './net-files';
import { changesBetween, keyOf, meets, reapplied, type TextChange, textsOf, withChanges } from './text-changes';

type Write = EditOf<'write'>;

export interface Share {
  before: string;
  after: string;
  /** Those that lead from one to the other. */
  changes: TextChange[];
  /** For a write with no changes of its own: the earlier one that makes the change that they both had a hand in. */
  madeBy?: FileEdit;
}

export interface Shares {
  /** The writes that the chosen text holds nothing of. */
  rejected: FileEdit[];
  /** In order, and only for the writes of which something is kept. */
  byWrite: Map<FileEdit, Share>;
}

/** None if it would be all of them, as one must write what the user typed. */
async function rejectedWrites(path: string, writes: Write[], chosen: string): Promise<Write[]> {
  const rejected: Write[] = [];
  let text = chosen;
  for (const write of writes.length > 1 ? writes.filter(({ before }) => before) : []) {
    const { before, after } = textsOf(write);
    if ((await reapplied(path, { before: after, after: before }, text, 'change')) === text) rejected.push(write);
    // The next write may build on lines of this one that were rejected.
    text = await reapplied(path, { before, after }, text, 'current');
  }
  return rejected.length < writes.length ? rejected : [];
}

/** For each write, the changes among `kept` whose lines it touches. */
async function touchedBy(
  path: string,
  old: string[],
  writes: Write[],
  kept: TextChange[],
): Promise<Map<Write, TextChange[]>> {
  const touched = new Map<Write, TextChange[]>();
  let [text, known] = [old.join(''), new Set<string>()];
  for (const write of writes) {
    text = await reapplied(path, textsOf(write), text, 'change');
    const soFar = changesBetween(old, splitLines(text));
    const own = soFar.filter((change) => !known.has(keyOf(change)));
    known = new Set(soFar.map(keyOf));
    touched.set(
      write,
      kept.filter((change) => own.some((other) => meets(change, other))),
    );
  }
  return touched;
}

/** A change goes to the first write that touches it. One that the user made elsewhere goes to the last. */
export async function sharesOf(file: NetFile, kept: TextChange[]): Promise<Shares> {
  const old = splitLines(textOrEmpty(firstBytes(file)));
  const all = ownWrites(file);
  // Some of the changes to a canvas or a base may not be valid without the others.
  const isDivisible = all.length > 1 && file.origin !== null && extensionOf(file.path) === 'md';
  const touched = isDivisible ? await touchedBy(file.path, old, all, kept) : new Map(all.map((each) => [each, kept]));
  const absent = await rejectedWrites(file.path, all, withChanges(old, kept));
  const claimed = new Set(all.flatMap((write) => (absent.includes(write) ? [] : (touched.get(write) ?? []))));
  // Lines that a write added and the user reworded are absent too, but a change stands in their place.
  const rejected = absent.filter((write) => touched.get(write)?.every((change) => claimed.has(change)));
  const writes = all.filter((write) => !rejected.includes(write));
  const owners = new Map(
    kept.map((change) => [change, writes.find((write) => touched.get(write)?.includes(change)) ?? writes.at(-1)]),
  );

  const byWrite: Shares['byWrite'] = new Map();
  const made = new Set<TextChange>();
  const textSoFar = (): string =>
    withChanges(
      old,
      kept.filter((change) => made.has(change)),
    );
  for (const write of writes) {
    const [before, changes] = [textSoFar(), kept.filter((change) => owners.get(change) === write)];
    for (const change of changes) made.add(change);
    const shared = touched.get(write)?.[0];
    if (changes.length > 0) byWrite.set(write, { before, after: textSoFar(), changes });
    else if (shared) byWrite.set(write, { before, after: before, changes, madeBy: owners.get(shared) });
  }
  return { rejected, byWrite };
}
