/** Names the versions and never holds them, because Obsidian writes a tab's state into the vault. */
export type DiffSource = { path: string } & ({ chatId: string; callId: string } | { changeIds: string[] });
