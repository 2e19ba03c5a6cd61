import type { Attachment } from '../../chat/draft';

export interface Suggestion {
  icon: string;
  label: string;
  detail: string;
  /** Replaces what was typed. */
  text: string;
  attachment?: Attachment;
  /** The file that `text` names, where that is not the attachment. */
  names?: { path: string; at?: number };
}
