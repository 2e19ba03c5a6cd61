import { ADDRESS_END } from '../markdown/link-syntax';
import { tryOr } from '../platform/errors';

const END = new RegExp(`^${ADDRESS_END}`, 'u');

/** What every spelling of an address starts with: a final slash may be left off. */
export const addressPrefix = (url: string): string => url.replace(/\/$/, '');

const ENCODED_LETTERS = /(?:%[89A-F][\dA-F])+/g;

/** The ways to write an address that all send the very same request: `会議` and `%E4%BC%9A%E8%AD%B0` are one. */
export function spellingsOf(address: string): string[] {
  const { href } = new URL(address);
  const decoded = [
    href.replace(ENCODED_LETTERS, (run) => tryOr(run, () => decodeURI(run))),
    tryOr(href, () => decodeURI(href)),
  ];
  const same = decoded.filter((spelling) => URL.canParse(spelling) && new URL(spelling).href === href);
  return [...new Set([address, href, ...same])];
}

/** Whether this whole address stands in a text. Part of one does not count: a prefix can be another host. */
export const holdsAddress = (text: string, url: string): boolean =>
  [url, addressPrefix(url)].some((spelling) =>
    text
      .split(spelling)
      .slice(1)
      .some((rest) => END.test(rest)),
  );
