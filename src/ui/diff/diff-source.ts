/** Names the versions and never holds them, because Obsidian writes a tab's state into the vault. */
export type DiffSource = {
  path: string;
  /** When the file had that path. Without it, the file is not linked. */
  at?: number;
} & ({ chatId: string; callId: string } | { changeIds: string[] });
