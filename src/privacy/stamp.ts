import { versionOf } from '../text/file-text';

/** Stands for the result of `Vault.privatePaths`, so that a log can tell later whether that has changed. */
export const privacyStamp = (privatePaths: readonly string[]): Promise<string> =>
  versionOf(new TextEncoder().encode(privatePaths.join('\n')));
