import { CHAT_WIKI_LINK, splitLink } from '../markdown/link-syntax';
import type { Vault } from '../vault/vault';
import { sendable } from './sendable';

/** A `[[link]]` or `folder/` inserted by completion, and the file that it refers to. See `Vault.follow`. */
export interface Mention {
  text: string;
  path: string;
  at: number;
}

const WITHHELD = '(name withheld)';
const LINK = new RegExp(CHAT_WIKI_LINK, 'g');

/** A link counts also when the user has added a heading or a label to it. */
const without = (text: string, mention: Mention): string =>
  text
    .replace(LINK, (link, content: string) => (`[[${splitLink(content).path}]]` === mention.text ? WITHHELD : link))
    .replaceAll(mention.text, WITHHELD);

export const isMentioned = (text: string, mention: Mention): boolean => without(text, mention) !== text;

/** Replaces mentions of private files. Missing files are replaced too, since they may have been private. */
export async function withoutPrivateNames(
  vault: Pick<Vault, 'follow' | 'locate'>,
  { text, mentions = [] }: { text: string; mentions?: readonly Mention[] },
): Promise<string> {
  // The longest first, so that a folder does not break up the link to a note in it.
  for (const mention of mentions.toSorted((a, b) => b.text.length - a.text.length)) {
    const place = await sendable(vault, mention.path, mention.at);
    if (place === 'private' || place === 'lost') text = without(text, mention);
  }
  return text;
}
