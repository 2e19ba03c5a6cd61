/** Where a path can begin in what our tools write. */
const START = /^|(?<=^- |\[\[|, | → |: |from |")/g;
const END = /\.[a-z][a-z\d]{0,9}(?![a-z\d])|\/$/gi;
/** A name may hold a few of the separators itself. */
const STARTS_TRIED = 4;
const MAX_PATH_LENGTH = 1024;

/** Each stretch of a line of output that may be the path of a file or folder. What follows a tab is a note's text. */
export function pathsNamedIn(line: string): string[] {
  const [head = ''] = line.split('\t', 1);
  const starts = [...head.matchAll(START)].map(({ index }) => index);
  return [...head.matchAll(END)]
    .flatMap(({ index, 0: end }) =>
      starts
        .filter((start) => start < index)
        .slice(-STARTS_TRIED)
        .map((start) => head.slice(start, end === '/' ? index : index + end.length)),
    )
    .filter((path) => path.length <= MAX_PATH_LENGTH && !path.includes('\0'));
}
