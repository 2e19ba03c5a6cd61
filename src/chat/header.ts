export const CHAT_FORMAT = 2;

/** The first line of a chat's log, so that chats can be listed without being read. */
export interface ChatHeader {
  format: number;
  title: string;
  /** The chat that this one was forked from. */
  origin?: { id: string; title: string };
  /** The turns that were last rewound, so that a device which still has them does not bring them back. */
  cut?: string[];
}
