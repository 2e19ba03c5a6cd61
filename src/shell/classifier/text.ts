/**
 * Text that is only partly known before a command runs. Each unknown stretch is one Unicode noncharacter, which says
 * how much is known about it, so that ordinary string operations carry the knowledge along.
 */

/** `*` and `?` in a glob: part of the name of a file on disk. */
export const GLOB = '\ufdd0';
export const GLOB_ONE = '\ufdd1';
/** Letters and digits, such as a date. It holds no slash or space, and starts with neither a dash nor a dot. */
export const NAME = '\ufdd2';
export const DIGITS = '\ufdd3';
/** A path of any depth under the folder before it, such as `find` prints. */
export const BELOW = '\ufdd4';
export const ANY = '\ufdd5';

const UNKNOWN_STRETCH = /[\ufdd0-\ufdd5]/;

/** One argument as the program will get it. */
export interface Word {
  text: string;
  /** It may become several arguments of this form, or none. */
  many?: boolean;
  /** It may be cut at white space, into arguments of any form. */
  splits?: boolean;
}

export const isLiteral = (text: string): boolean => !UNKNOWN_STRETCH.test(text);

export const isNumber = (text: string): boolean => /^-?[\d\ufdd3]+$/.test(text);

export const hasGlob = (text: string): boolean => text.includes(GLOB) || text.includes(GLOB_ONE);

/** The text when all of it is known. */
export const literalOf = (word: Word | undefined): string | undefined =>
  word && isLiteral(word.text) ? word.text : undefined;

export const withUnknownAs = (text: string, filler: string): string => text.replace(/[\ufdd0-\ufdd5]/g, filler);

/** As a person would write it. */
export const displayed = (text: string): string => withUnknownAs(text.replaceAll(GLOB_ONE, '?'), '*');

/** Keeps `..`, since only the disk knows where it leads after a symlink. */
export const joinPath = (folder: string, path: string): string =>
  path.startsWith('/') ? path : `${folder.replace(/\/$/, '')}/${path}`;

/** Of an absolute path, supposing that it holds no symlink. */
export function normalized(path: string): string {
  const names: string[] = [];
  for (const name of path.split('/')) {
    if (name === '..') names.pop();
    else if (name !== '' && name !== '.') names.push(name);
  }
  return `/${names.join('/')}`;
}

export const parentOf = (path: string): string => path.slice(0, path.lastIndexOf('/')) || '/';

export const lastName = (path: string): string => path.replace(/\/+$/, '').replace(/.*\//s, '');

/** The deepest folder above a path that is fully known. */
export const knownFolder = (path: string): string => parentOf(path.split(UNKNOWN_STRETCH, 1)[0] ?? '');

/** Matches the names that one segment of a path may stand for. Like the shell's, a glob passes over dot names. */
export function nameMatcher(segment: string): (name: string) => boolean {
  const pieces = segment
    .normalize('NFC')
    .split(/[\ufdd0-\ufdd5]+/)
    .filter((piece, index, all) => piece !== '' || index === 0 || index === all.length - 1);
  const [first = '', last = ''] = [pieces.shift(), pieces.pop()];
  return (given) => {
    const name = given.normalize('NFC');
    if (!name.startsWith(first) || (first === '' && name.startsWith('.'))) return false;
    let at = first.length;
    for (const piece of pieces) {
      at = name.indexOf(piece, at);
      if (at < 0) return false;
      at += piece.length;
    }
    return name.slice(at).endsWith(last);
  };
}
