import type { ImageType } from '../media/media';
import type { Mention } from '../privacy/mentions';

/** A file or folder, by the path that it had at time `at`; without that, when its message was sent. See `Vault.follow`. */
interface InVault {
  path: string;
  at?: number;
}

export type Attachment =
  /** `active` marks the note that was open at the moment of sending. */
  | ({ kind: 'note'; active?: boolean } & InVault)
  | ({ kind: 'selection'; text: string; lines: [number, number] } & InVault)
  | ({ kind: 'folder' } & InVault)
  /** With its `#`. */
  | { kind: 'tag'; tag: string }
  /** On an MCP server. It is read when the message is sent. */
  | { kind: 'resource'; server: string; uri: string; name: string }
  | { kind: 'image'; name: string; mediaType: ImageType; base64: string }
  | { kind: 'pdf'; name: string; base64: string }
  | { kind: 'text'; name: string; text: string };

/** What the composer holds. */
export interface Draft {
  text: string;
  attachments: Attachment[];
  /** The names in `text` that were picked from a list. Each is withheld if it is private when it would be sent. */
  mentions?: Mention[];
}
