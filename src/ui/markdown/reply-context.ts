import { createContext } from 'preact';
import type { Seen } from '../../chat/chats';
import type { Citation } from '../../chat/view';
import { FileNames } from './file-names';

/** What the links of one reply are resolved against. A new value draws them all again. */
export interface ReplyScope {
  files: () => FileNames;
  /** Undefined for text that is not the model's, whose links are never marked as unread. */
  seen: () => Seen | undefined;
  citation: (index: number) => Citation | undefined;
}

export const ReplyContext = createContext<ReplyScope>({
  files: () => new FileNames(),
  seen: () => undefined,
  citation: () => undefined,
});
