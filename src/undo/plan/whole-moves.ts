/**
 * A move of text is undone or redone whole. If the user's choice in a conflict keeps the text from arriving in one note,
 * the other note would lose the only copy, and the rewritten links would lead nowhere.
 */
import { linksIn } from '../../markdown/link-syntax';
import { mapYielding } from '../../platform/yield-to-ui';
import { type Choice, clashKey, type ConflictChoices } from '../checkpoints';
import type { Delta } from '../store';
import { applyChoices, type ChosenTrack } from './choices';
import { clashesIn } from './clashes';
import type { LinkDeps } from './layouts';
import { actionOf, pathOf, previewUndo, type UndoPreview } from './preview';
import { type FileTrack, type PlanningStore, readText } from './tracks';

const choose = async (store: PlanningStore, { files }: UndoPreview, choices: ConflictChoices): Promise<ChosenTrack[]> =>
  (await mapYielding(files, (track) => applyChoices(store, track, choices))).flat();

/** Whether the file will lack lines that the delta took out of it. */
async function staysWithout(
  store: PlanningStore,
  delta: Delta,
  track: FileTrack,
  chosen?: FileTrack,
): Promise<boolean> {
  if (chosen && !chosen.partly?.includes(delta)) return false;
  const linesIn = async (state: Delta['before']): Promise<string[]> =>
    ((await readText(store, state)) ?? '').split('\n').map((line) => line.trim());
  const [after, final] = [
    new Set(await linesIn(delta.after)),
    new Set(await linesIn((chosen?.undone ?? track.now).state)),
  ];
  const taken = (await linesIn(delta.before)).filter((line) => line && !after.has(line));
  // A line with a link may only have been rewritten.
  const plain = taken.filter((line) => linksIn(line).length === 0);
  return (plain.length > 0 ? plain : taken).some((line) => !final.has(line));
}

/** The deltas of the calls, or of their undos, that the choices would take back only in part. */
async function halfMoves(store: PlanningStore, { files }: UndoPreview, chosen: ChosenTrack[]): Promise<Set<Delta>> {
  const doubtful = files.filter((track) => ['conflict', 'unavailable'].includes(actionOf(track)));
  const idsOf = ({ id, undoes = [] }: Delta): string[] => [id, ...undoes];
  const calls = doubtful.length > 0 ? await store.history(doubtful.flatMap(({ deltas }) => deltas.flatMap(idsOf))) : [];
  const asked = files.flatMap(({ deltas }) => deltas);
  const held = new Set<Delta>();
  for (const call of calls.filter(({ deltas }) => deltas.some(({ tied }) => tied))) {
    const among = (deltas: Delta[], ofCall: Delta[]): Delta[] =>
      deltas.filter((delta) => ofCall.some(({ id }) => idsOf(delta).includes(id)));
    const ends = call.deltas.filter(({ tied }) => tied);
    for (const track of doubtful) {
      for (const end of among(track.deltas, ends)) {
        const outcome = chosen.find(({ deltas, beside }) => !beside && deltas.includes(end));
        if (await staysWithout(store, end, track, outcome))
          for (const each of among(asked, call.deltas)) held.add(each);
      }
    }
  }
  return held;
}

/** The same answers for the conflicts that are left. In one that is new, or was answered with a copy, the file is kept. */
function carriedOver(choices: ConflictChoices, earlier: UndoPreview, later: UndoPreview): ConflictChoices {
  const undoes = (...keys: string[]): Choice =>
    keys.map((key) => Object.hasOwn(choices, key) && choices[key]).find(Boolean) === 'undo' ? 'undo' : 'keep';
  const clashesOf = (track?: FileTrack): string[] => clashesIn(track?.parts ?? []).map((each) => JSON.stringify(each));
  return Object.fromEntries(
    later.files.flatMap((track) => {
      const path = pathOf(track);
      const was = earlier.files.find((each) => pathOf(each) === path);
      const places = clashesOf(track).map((clash) => clashesOf(was).indexOf(clash));
      return [
        [path, was?.conflict ? undoes(path) : 'keep'],
        ...places.map((place, at) => [clashKey(path, at), place < 0 ? 'keep' : undoes(clashKey(path, place), path)]),
      ];
    }),
  ) as ConflictChoices;
}

/** The undo with the user's choices. `held` are the files of the moves of text that are therefore left as they are. */
export async function chooseWholeMoves(
  deps: LinkDeps,
  preview: UndoPreview,
  choices: ConflictChoices,
): Promise<{ preview: UndoPreview; chosen: ChosenTrack[]; held: string[] }> {
  const chosen = await choose(deps.store, preview, choices);
  const held = [...(await halfMoves(deps.store, preview, chosen))];
  const rest = preview.changeIds.filter((id) => !held.some((delta) => delta.id === id));
  if (rest.length === preview.changeIds.length) return { preview, chosen, held: [] };
  const smaller = await previewUndo(deps.store, deps.vault, rest);
  const again = await chooseWholeMoves(deps, smaller, carriedOver(choices, preview, smaller));
  return {
    preview: again.preview,
    chosen: [...again.chosen, ...chosen.filter(({ beside }) => beside)],
    held: [...again.held, ...held.flatMap(({ path, hidden }) => (hidden ? [] : path))],
  };
}
