/** Where in a file something stands. */
export interface Location {
  path: string;
  /** `#Heading`, `#^block` or `#page=3`. */
  subpath?: string;
  /** First and last line, from 1. */
  lines?: [number, number];
}

/** Text that the model was given. */
export interface Passage extends Location {
  text: string;
}

export type Relation = 'link' | 'backlink' | 'embed' | 'property' | 'canvas' | 'tag' | 'mention' | 'shared-name';

export interface SourceNode {
  /** A file's path, a tag with its `#`, or the text of a link that has no file. */
  id: string;
  label: string;
  kind: 'note' | 'pdf' | 'file' | 'tag' | 'unresolved';
  why:
    /** With `meaning`, its words alone would not have found it. */
    | { match: 'direct'; terms: string[]; meaning?: true }
    /** `relation` is as seen from `via`: for `link`, `via` links to this node. `shared` is the tag or name that both hold. */
    | { match: 'related'; via: string; relation: Relation; shared?: string };
  /** The first passage given, which a click opens. */
  at?: Location;
}

/** Exactly what one search gave the model. */
export interface SourceGraph {
  nodes: SourceNode[];
  edges: { from: string; to: string; relation: Relation }[];
}

/** A tag or a link target without a note, as opposed to a file. */
export const isEntity = ({ kind }: SourceNode): boolean => kind === 'tag' || kind === 'unresolved';
