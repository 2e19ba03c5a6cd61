/** Applies the user's conflict choices to one file's undo. */
import { joinParts, type MergePart } from '../../merge/merge';
import { type Choice, clashKey, type ConflictChoices } from '../checkpoints';
import { ABSENT, type Delta, sameContent } from '../store';
import { allUndone, clashesIn, type UndoneExtent, extentUndone } from './clashes';
import { actionOf, exists, isHidden, isNoOp, pathOf, underUserName } from './preview';
import { type PlanningStore, readText, type FileTrack, withText } from './tracks';

/** With `beside`, a new file that holds the undone version. */
export type ChosenTrack = FileTrack & { beside?: boolean };

/** A file with an unanswered conflict is left unchanged. */
export async function applyChoices(
  store: PlanningStore,
  track: FileTrack,
  choices: ConflictChoices,
): Promise<ChosenTrack[]> {
  const action = actionOf(track);
  if (action !== 'conflict') return action === 'unavailable' ? [] : [{ ...track }];
  if (isHidden(track)) return [];
  const path = pathOf(track);
  const answerTo = (key: string): Choice | undefined => (Object.hasOwn(choices, key) ? choices[key] : undefined);
  const choice = track.conflict ? answerTo(path) : 'undo';
  const answers = clashesIn(track.parts ?? []).map((_, at) => answerTo(clashKey(path, at)) ?? answerTo(path));
  const kept = track.userVersion ? [{ ...track, ...track.userVersion }] : [];
  const named = choice === 'keep' ? underUserName(track) : null;
  if (choice === 'keep' && !named) return kept;
  if (!choice || answers.includes(undefined)) return [];
  if (choice === 'both' && (track.userVersion || exists(track.now.state))) {
    const deltas = track.deltas.slice(track.userVersion?.deltas.length);
    return exists(track.undone.state) ? [...kept, copyOf(track, deltas)] : kept;
  }
  const chosen = named ?? { ...track };
  if (!track.parts || answers.every((answer) => answer === 'undo')) return [chosen];
  return withSomeKept(store, chosen, track.parts, answers);
}

const copyOf = (track: FileTrack, deltas: Delta[]): ChosenTrack => ({
  ...track,
  now: { ...track.undone, state: ABSENT },
  deltas,
  partly: deltas,
  beside: true,
});

async function withSomeKept(
  store: PlanningStore,
  track: FileTrack,
  parts: MergePart[],
  answers: (Choice | undefined)[],
): Promise<ChosenTrack[]> {
  const text = joinParts(parts, (at) => (answers[at] === 'undo' ? 'undo' : 'keep'));
  const extents = new Map<Delta, UndoneExtent>();
  for (const delta of track.deltas) extents.set(delta, await extentOf(store, delta, [text, allUndone(parts)]));
  const having = (...wanted: UndoneExtent[]): Delta[] =>
    track.deltas.filter((delta) => wanted.includes(extents.get(delta) ?? 'all'));
  const orEvery = (deltas: Delta[]): Delta[] => (deltas.length > 0 ? deltas : track.deltas);
  const left = orEvery(having('part', 'none'));
  const settled = {
    ...track,
    undone: await withText(store, track.undone, text),
    deltas: orEvery(having('all', 'part')),
    partly: [...new Set([...left, ...(track.partly ?? [])])],
  };
  return [
    ...(isNoOp(settled) && left.length === track.deltas.length ? [] : [settled]),
    ...(answers.includes('both') ? [copyOf(track, left)] : []),
  ];
}

async function extentOf(
  store: PlanningStore,
  delta: Delta,
  outcomes: [chosen: string, undone: string],
): Promise<UndoneExtent> {
  const [before, after] = [await readText(store, delta.before), await readText(store, delta.after)];
  if (before === null || after === null || sameContent(delta.before, delta.after)) return 'all';
  const extent = await extentUndone(delta.path, [before, after], outcomes);
  return extent === 'none' && delta.from !== undefined ? 'part' : extent;
}
