/** The line break of the first of these texts that has one. */
export function lineBreakOf(...texts: string[]): string {
  const text = texts.find((each) => each.includes('\n')) ?? '';
  return text[text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
}

export const withFinalBreak = (text: string, lineBreak: string): string =>
  text === '' || text.endsWith('\n') ? text : text + lineBreak;
