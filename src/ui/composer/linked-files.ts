import type { App, TFile } from 'obsidian';
import type { Attachment } from '../../chat/draft';
import { wikiLinksIn } from '../../markdown/link-syntax';
import type { ChatInput } from './chat-input';

/** A pasted note can hold hundreds of links. The model can still follow the others. */
const MAX_LINKED = 8;

/** The file that each typed link last named, so that its pill outlasts a rename. */
const named = new WeakMap<ChatInput, Map<string, TFile>>();

/** The files named by the links that the user typed. A link that was picked from the list has its pill already. */
export function linkedFiles({ metadataCache, vault }: App, input: ChatInput): Attachment[] {
  const { text, mentions = [] } = input.draft;
  const typed = wikiLinksIn(text).filter(({ path }) => path && !mentions.some((one) => one.text === `[[${path}]]`));
  const files = new Map<string, TFile>();
  for (const { path: link } of typed) {
    const file = metadataCache.getFirstLinkpathDest(link.trim(), '') ?? named.get(input)?.get(link);
    if (file && vault.getFileByPath(file.path) === file) files.set(link, file);
  }
  named.set(input, files);
  const paths = [...files.values()].map(({ path }) => path);
  return [...new Set(paths)].slice(0, MAX_LINKED).map((path) => ({ kind: 'note', path }));
}
