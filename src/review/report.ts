/** Tells the model what the user made of a call on its card. */
import type { FileEdit } from '../diff/changes';
import { shortList } from '../files/access';
import type { Entry } from './proposal';
import type { EditOutcome, Replayed } from './replay';
import type { Share } from './shares';
import { hunkOf, keyOf, rejectedAmong, type TextChange } from './text-changes';

const MAX_QUOTED_LENGTH = 6000;

export interface Report {
  /** Empty when the call is made as proposed. */
  text: string;
  /** For when another card follows, after which what was accepted on this one may not be what lands. */
  textIfAskedAgain: string;
  /** Whether a text is not what the tool says that it wrote, or not where. */
  isRevised: boolean;
  /** The files that `text` names or quotes, as far as they exist. */
  sources: string[];
  /** The edits, as proposed, that are not made. */
  dropped: FileEdit[];
  isBlocked: boolean;
  /** The edits of earlier calls, as proposed, that make its changes for it. */
  madeBy: FileEdit[];
}

const HEADINGS: Record<Exclude<EditOutcome, 'revised'>, string> = {
  'left-out': 'The user left these out, so they were not done. Do not try them again unasked:',
  blocked: 'These were not done, as they cannot be without something that the user left out or changed:',
  merged:
    "The user chose among all of this reply's changes to these files at once. An earlier call's result says what landed:",
  relocated: 'The user left out a move, so the change was made where the file still is:',
};

function quoted(heading: string, old: string[], changes: readonly TextChange[]): string[] {
  if (changes.length === 0) return [];
  const hunks = changes.map((change) => hunkOf(old, change));
  const text = hunks.map(({ oldStart, lines }) => [`@@ line ${oldStart}`, ...lines].join('\n')).join('\n');
  const rest = text.length > MAX_QUOTED_LENGTH ? '\n… Read the file for the rest.' : '';
  return [`${heading}\n${text.slice(0, MAX_QUOTED_LENGTH).toWellFormed()}${rest}`];
}

function revision(
  path: string,
  { proposed, changes }: Entry,
  share: Share,
  { mayQuote, isFinal }: { mayQuote: boolean; isFinal: boolean },
): string[] {
  const intro = `The user revised the proposed text of ${path} before allowing it. Respect their choices.`;
  const unsure = `${intro} Read it to see what landed.`;
  if (!proposed || !mayQuote) return [unsure];
  const kept = changes.filter(({ leftOut }) => !leftOut);
  const offered = new Set(proposed.changes.map(keyOf));
  const { old } = proposed;
  // Only the first call that writes the file says what was rejected.
  const isFirst = share.before === old.join('');
  const rejected = isFirst ? quoted('Rejected, and not applied:', old, rejectedAmong(proposed.changes, kept)) : [];
  if (!isFinal) return [unsure, ...rejected];
  return [
    intro,
    ...rejected,
    ...quoted(
      "Applied in the user's own wording:",
      old,
      share.changes.filter((change) => !offered.has(keyOf(change))),
    ),
    ...quoted(
      'Applied as proposed:',
      old,
      share.changes.filter((change) => offered.has(keyOf(change))),
    ),
  ];
}

/** `mayQuote` is false for a file whose text only `read` may show. */
export function reportOn(
  { outcomes }: Replayed,
  entries: ReadonlyMap<string, Entry>,
  mayQuote: (path: string) => boolean,
): Report {
  const all = [...outcomes].map(([edit, rest]) => ({ edit, ...rest }));
  const having = (...wanted: string[]): typeof all => all.filter(({ outcome }) => wanted.includes(outcome));
  const lists = Object.entries(HEADINGS).flatMap(([outcome, heading]) => {
    const lines = having(outcome).map(({ edit, path }) => (edit.kind === 'move' ? `${path} → ${edit.to}` : path));
    return lines.length > 0 ? `${heading}\n${shortList(lines, 200)}` : [];
  });
  const textOf = (isFinal: boolean): string => {
    const revisions = having('revised').flatMap(({ file, path, share }) =>
      revision(path, entries.get(file.id) as Entry, share as Share, { mayQuote: mayQuote(path), isFinal }),
    );
    return [...revisions, ...lists].join('\n');
  };
  return {
    text: textOf(true),
    textIfAskedAgain: textOf(false),
    isRevised: having('revised', 'relocated').length > 0,
    sources: all.flatMap(({ outcome, file, path }) => (file.origin !== null || outcome === 'revised' ? path : [])),
    dropped: having('left-out', 'blocked').map(({ edit }) => edit),
    isBlocked: having('blocked').length > 0,
    madeBy: all.flatMap(({ share }) => share?.madeBy ?? []),
  };
}
