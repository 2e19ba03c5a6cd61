/** Shared by the code that counts the agent's added addresses and the code that checks a fetch, so that they agree. */
import { ADDRESS_END } from '../markdown/link-syntax';
import { extensionOf, isAbsolute } from '../paths';
import { UNSCANNED } from './store';

const START = /(?=(https?:\/\/\S{1,2000}))/gi;
const END = new RegExp(`(?=${ADDRESS_END})`, 'gu');
/** Japanese can go on after an address without a space, so it may end at any of those characters. */
const MAX_ENDS = 100;

/** Every web address in a text, with each of its possible endings. */
export function addressesIn(text: string): Set<string> {
  const addresses = new Set<string>();
  for (const [, run = ''] of text.matchAll(START)) {
    let ends = 0;
    for (const { index } of run.matchAll(END)) {
      if (++ends > MAX_ENDS) break;
      addresses.add(run.slice(0, index));
    }
  }
  return addresses;
}

/** A note or canvas that Obsidian shows, in a place where changes are recorded. */
export const isRecordedNote = (path: string): boolean =>
  ['md', 'canvas'].includes(extensionOf(path)) &&
  !isAbsolute(path) &&
  !path.split('/').some((name) => name.startsWith('.') || UNSCANNED.has(name));
