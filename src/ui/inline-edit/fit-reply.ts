const BLANK_LINES = /^\s*\n/;

/** Tags keep an indent from being trimmed on its way, so within them the lack of one is meant. */
const TAGGED = /^\s*<passage>([^]*?)(?:<\/passage>\s*)?$/;

/** A whole or partial reply, without the tags that the model may have put around it. */
export const passageIn = (reply: string): string => TAGGED.exec(reply)?.[1] ?? reply;

const linesOf = (text: string): string[] => text.replace(BLANK_LINES, '').trimEnd().split('\n');
const indentOf = (line = ''): string => line.slice(0, line.length - line.trimStart().length);

/** A reply that starts unindented either outdents its first line, or has lost its indent on the way. */
function outdents([first = '', ...rest]: string[], [oldFirst = '', ...oldRest]: string[]): boolean {
  const movesOthers =
    rest.length === oldRest.length && rest.some((line, at) => indentOf(line) !== indentOf(oldRest[at]));
  return [first, ...rest].join('\n').trim() === [oldFirst, ...oldRest].join('\n').trim() || movesOthers;
}

/**
 * The reply as it replaces the selection, which follows `before`. Models drop the white space at the ends, which is
 * what joins the selection to the text around it, so that is kept. The indent of a line is the reply's to change.
 */
export function fitReply(reply: string, selection: string, before: string): string {
  const lead = indentOf(selection);
  const upToLine = BLANK_LINES.exec(lead)?.[0] ?? '';
  const startsLine = upToLine !== '' || before.slice(before.lastIndexOf('\n') + 1).trim() === '';
  // The tags may be the note's own.
  const passage = TAGGED.test(selection) ? reply : passageIn(reply);
  const lines = linesOf(passage);
  // Some servers put one space before every reply.
  const indent = indentOf(lines[0]).replace(/^ $/, '');
  const setsIndent = startsLine && (passage !== reply || indent !== '' || outdents(lines, linesOf(selection)));
  return (setsIndent ? upToLine + indent : lead) + passage.trim() + selection.slice(selection.trimEnd().length);
}
