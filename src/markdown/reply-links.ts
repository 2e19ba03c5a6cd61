/** The `#L12-L14` by which the model cites lines, with the variants that models write. */
export const CITED_LINES = /#L(\d+)(?:\s?[-–]\s?L?(\d+))?(?:,\s?L?\d+(?:[-–]L?\d+)?)*/;

const LINES_IN_LINK = new RegExp(String.raw`${CITED_LINES.source}(?=\]\]|\\?\||\))`, 'g');

/**
 * A reply's links as they may stand in a note: with no cited lines, no remote embed, and no scheme but http, https and
 * mailto. The patterns are wider than the syntax, so that they hold however a renderer reads it.
 */
export function inertLinks(text: string): string {
  return (
    text
      .replace(LINES_IN_LINK, '')
      .replace(/\]\(<([^<>\n]*)>/g, (_, address: string) => `](${address.replaceAll(' ', '%20')}`)
      // An embed stays only when it is plainly of a file in the vault.
      .replace(/(?<!!)!+(?=\[)(?!\[\[[^[\]]*\]\](?![([])|\[[^[\]\\]*\]\((?![/\s])[^\s:&\\()]+\))/g, '')
      .replace(/\]\((?=\s*[^\s/#()]*(?::|\\|&#?\w+;))(?!\s*(?:https?|mailto):)/gi, ']\\(')
      .replace(/\]:(?=\s*[a-z][a-z\d+.-]*:\S)(?!\s*(?:https?|mailto):)/gi, ']\\:')
  );
}
