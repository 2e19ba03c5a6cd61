import type { Passage } from '../tools/sources';

/** A path names a file only at a given time. `Vault.follow` says where that file is now. */
export interface FileAt {
  path: string;
  at: number;
}

/** The `lineHash` of each line that is not blank: above a passage, of its own lines, and below it. */
export interface Surroundings {
  before: string[];
  own: string[];
  after: string[];
  /** Only the lines that the model was given are known, so the file may have held the same text elsewhere. */
  partial?: true;
}

/** A passage as the model was given it, with what it takes to find it again. `text` has no line numbers. */
export interface Anchor extends FileAt, Passage {
  surroundings?: Surroundings;
}

/** What one tool result or attachment gave the model of one file. */
export interface Reading extends FileAt {
  /** The paths that the file had before the agent moved it. */
  formerPaths?: string[];
  /** Without line numbers. Empty for an image, or for a file that the model only wrote. */
  passages: Passage[];
  /** The `fingerprintOf` the whole file at that time. */
  fingerprint?: string;
  /** Of a file that is not UTF-8, the one that it was read in. */
  encoding?: string;
}

/** What a link or a node leads to: a file, and the passages of it that are meant, if any. */
export interface Source {
  reading: Reading;
  anchors: Anchor[];
  subpath?: string;
}

/** The text of a line as it stands in the file, less the marks by which a tool says that it cut the line. */
export const withoutCutMarks = (line: string): string => line.replace(/^(?:\[from column \d+\])?…|…$/g, '');
