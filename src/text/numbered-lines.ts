/** Note text reaches the model with line numbers, so that it can cite a passage as `[[Note#L12-L14]]`. */
export function numberLines(text: string, firstLine: number): string {
  return text
    .split(/\r?\n/)
    .map((line, index) => `${firstLine + index}\t${line}`)
    .join('\n');
}

/** The lines from `first` to `last` out of numbered text, without their numbers. */
export function quoteLines(numbered: string, [first, last]: [number, number]): string {
  return [...numbered.matchAll(/^(\d+)\t([^\n]*)/gm)]
    .filter(([, line]) => Number(line) >= first && Number(line) <= last)
    .map(([, , text]) => text)
    .join('\n');
}
