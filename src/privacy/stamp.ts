import { versionOf } from '../text/file-text';

/** A hash of `Vault.privatePaths`, stored in the log to detect later changes. */
export const privacyStamp = (privatePaths: readonly string[]): Promise<string> =>
  versionOf(new TextEncoder().encode(privatePaths.join('\n')));
