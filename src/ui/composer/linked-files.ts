import type { App } from 'obsidian';
import type { Attachment, Draft } from '../../chat/draft';
import { wikiLinksIn } from '../../markdown/link-syntax';

/** A pasted note can hold hundreds of links. The model can still follow the others. */
const MAX_LINKED = 8;

/** The files named by the links that the user typed. A link that was picked from the list has its pill already. */
export function linkedFiles({ metadataCache }: App, { text, mentions = [] }: Draft): Attachment[] {
  const typed = wikiLinksIn(text).filter(({ path }) => path && !mentions.some((one) => one.text === `[[${path}]]`));
  const paths = typed.flatMap(({ path }) => metadataCache.getFirstLinkpathDest(path.trim(), '')?.path ?? []);
  return [...new Set(paths)].slice(0, MAX_LINKED).map((path) => ({ kind: 'note', path }));
}
