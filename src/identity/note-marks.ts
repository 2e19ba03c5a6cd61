/** Lets a device recognise a private note that only another has seen in a private place. */
import { hasDotName, nameOf, zoneKey } from '../paths';
import { shortHash } from '../text/short-hash';
import type { Entry } from './snapshot';

/** A shorter text could be guessed from its hash. */
const MIN_BYTES = 40;

export const nameMark = ({ path }: Entry): string => shortHash(zoneKey(nameOf(path))).toString(36);

/** It starts with the size, so that only files of that size need be read to find it. */
const contentMarks = ({ size, content }: Entry): string[] =>
  content && size >= MIN_BYTES ? [`${size}-${content.digest.slice(0, 8)}`] : [];

export const marksOf = (entry: Entry): string[] => [nameMark(entry), ...contentMarks(entry)];

export const isNameMark = (mark: string): boolean => !mark.includes('-');

export const sizesIn = (marks: string[]): Set<number> =>
  new Set(marks.flatMap((mark) => (isNameMark(mark) ? [] : Number.parseInt(mark, 10))));

export const isShownFile = ({ kind, path }: Entry): boolean => kind === 'file' && !hasDotName(path);
