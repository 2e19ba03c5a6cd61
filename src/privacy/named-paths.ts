/** Where a path can begin in what our tools write, and in a command or a reply. */
const START = /^|(?<=^- |\[\[|, | → |: |from |["'`])/g;
const END = /\.[a-z][a-z\d]{0,9}(?![a-z\d])|\/$/gi;
/** A name can itself contain separators, so several starts are tried. */
const STARTS_TRIED = 6;
const MAX_PATH_LENGTH = 1024;

/** The substrings of a line of tool output that may be paths. Text after a tab is note content. */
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
