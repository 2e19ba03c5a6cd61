import { linksIn, MARKDOWN_LINK, WIKI_LINK } from '../../markdown/link-syntax';

const LINK = new RegExp(String.raw`${WIKI_LINK}|${MARKDOWN_LINK}|^ {0,3}\[[^[\]\n]{1,999}\]:[ \t]*[^\s[]\S*$`, 'gm');

/** Blanks each link to something private, with its label. Lines and lengths stay, and so the note's blocks do. */
export async function withoutPrivateLinks(
  texts: readonly string[],
  privateAmong: (targets: string[]) => Promise<string[]>,
): Promise<string[]> {
  const targetsIn = (text: string): string[] => linksIn(text).map(({ target }) => target);
  const hidden = new Set(await privateAmong([...new Set(texts.flatMap(targetsIn))]));
  const blank = (link: string): string =>
    targetsIn(link).some((target) => hidden.has(target)) ? '…'.padEnd(link.length) : link;
  return hidden.size === 0 ? [...texts] : texts.map((text) => text.replace(LINK, blank));
}
