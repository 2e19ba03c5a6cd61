/** A write that fails leaves the old bytes. One that a crash interrupts is rolled back at the next start. */
export interface Writes {
  /** False, with nothing written, when the file does not hold `before`; null stands for no file. Creates parent folders. */
  replace(path: string, before: Uint8Array | null, after: Uint8Array): Promise<boolean>;
  /** Gives the same protection to a write that Obsidian is about to make. Null when the file does not hold `before`. */
  beginWrite(path: string, before: Uint8Array | null, after: Uint8Array): Promise<string | null>;
  endWrite(id: string, failed: boolean): Promise<void>;
}
