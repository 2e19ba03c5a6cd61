import { createContext } from 'preact';
import type { Citation } from '../../chat/view';
import type { Reading } from '../../citations/anchor';
import type { Unsourced } from '../claims/unsourced';
import { FileNames } from './file-names';

/** What the links of one reply are resolved against. A new value draws them all again. */
export interface ReplyScope {
  files: () => FileNames;
  /** What the model had been given. Undefined for text that is not the model's, whose links are never marked. */
  readings: (until?: 'turn-end') => readonly Reading[] | undefined;
  citation: (index: number) => Citation | undefined;
  unsourced: (index: number) => Unsourced | undefined;
}

export const ReplyContext = createContext<ReplyScope>({
  files: () => new FileNames(),
  readings: () => undefined,
  citation: () => undefined,
  unsourced: () => undefined,
});
