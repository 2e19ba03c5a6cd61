import type { App, TFile } from 'obsidian';
import type { Attachment } from '../../chat/draft';
import { wikiLinksIn } from '../../markdown/link-syntax';
import type { ChatInput } from './chat-input';

/** A pasted note can hold hundreds of links. The model can still follow the others. */
const MAX_LINKED = 8;

/** The file that each typed link last named, so that its pill outlasts a rename. */
const named = new WeakMap<ChatInput, Map<string, TFile>>();

/** The files named by the links that the user typed. A link that was picked from the list has its pill already. */
export function linkedPaths({ metadataCache, vault }: App, input: ChatInput): string[] {
  const { text, mentions = [] } = input.draft;
  const typed = wikiLinksIn(text).filter(({ path }) => path && !mentions.some((one) => one.text === `[[${path}]]`));
  const files = new Map<string, TFile>();
  for (const { path: link } of typed) {
    const file = metadataCache.getFirstLinkpathDest(link.trim(), '') ?? named.get(input)?.get(link);
    if (file && vault.getFileByPath(file.path) === file) files.set(link, file);
  }
  named.set(input, files);
  return [...new Set([...files.values()].map(({ path }) => path))];
}

/** Those that get a pill. A private one is not sent, so it takes no other's place. */
export function linkedFiles(paths: string[], privatePaths: string[]): Attachment[] {
  const firstLeftOut = paths.filter((path) => !privatePaths.includes(path))[MAX_LINKED];
  return paths.slice(0, firstLeftOut ? paths.indexOf(firstLeftOut) : undefined).map((path) => ({ kind: 'note', path }));
}
