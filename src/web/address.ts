import { ADDRESS_END } from '../markdown/link-syntax';

const END = new RegExp(`^${ADDRESS_END}`, 'u');

/** What every spelling of an address starts with: a final slash may be left off. */
export const addressPrefix = (url: string): string => url.replace(/\/$/, '');

/** Whether this whole address stands in a text. Part of one does not count: a prefix can be another host. */
export const holdsAddress = (text: string, url: string): boolean =>
  [url, addressPrefix(url)].some((spelling) =>
    text
      .split(spelling)
      .slice(1)
      .some((rest) => END.test(rest)),
  );
