/** What the user can choose on a waiting card of files. The choices belong to the chat, so every view shows the same. */
import type { FileDiff, Hunk } from '../diff/changes';

export interface CardHunk extends Hunk {
  /** Counted from 1. A link rewrite has none, as it follows from another change and cannot be left out by itself. */
  change?: number;
  leftOut?: boolean;
  /** It is left out although it is ticked, as it cannot be made without something that is not. */
  blocked?: boolean;
}

/** One row of the card: all that the reply does to one file or folder. */
export interface CardFile extends FileDiff {
  /** The same for as long as the card waits, whatever is chosen. */
  id: string;
  hunks: CardHunk[];
  leftOut?: boolean;
  /** Its text changes, but it stays at `from`. */
  moveLeftOut?: boolean;
  /** It is ticked, but cannot be done without something that is not. */
  blocked?: boolean;
  /** The same of only a part of it. The row shows the rest, which is done. */
  partlyBlocked?: boolean;
}

/** Whether Allow would do anything to it. */
export const willChange = ({ leftOut, blocked, moveLeftOut, from, hunks }: CardFile): boolean =>
  !leftOut &&
  !blocked &&
  (hunks.length === 0 || (from !== undefined && !moveLeftOut) || hunks.some((hunk) => !hunk.leftOut));

/** As an editor holds them: with line feeds only and no byte order mark. Link rewrites are made on top of `accepted`. */
export interface ReviewTexts {
  /** Empty for a new file. */
  before: string;
  proposed: string;
  /** What Allow would write. */
  accepted: string;
}

/** Each choice shows in `ChatView.question` at once. What follows from it is planned while the card is `replanning`. */
export interface Review {
  /** Null where the reply proposes no text for the file: a deletion, a move alone, a link rewrite. */
  texts(fileId: string): ReviewTexts | null;
  /** Sets the whole accepted text, which is how an editor ticks, unticks and rewords. */
  accept(fileId: string, text: string): void;
  includeFiles(fileIds: readonly string[], included: boolean): void;
  includeChange(fileId: string, change: number, included: boolean): void;
  includeMove(fileId: string, included: boolean): void;
  /** Resolves once the card shows the result of all choices. An Allow that comes sooner only shows the card again. */
  settled(): Promise<void>;
}
