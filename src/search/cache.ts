/** The index travels in parts of at most this size, since copying it whole would hold up the window. */
export const CACHE_PART_BYTES = 2 ** 20;

/** Some of the index's bytes. */
export interface CachePart {
  bytes: Uint8Array;
  offset: number;
  /** The size of the whole index. */
  total: number;
}

/** One vault's search index, kept on this device where only its owner can read it. It can always be built again. */
export interface IndexCache {
  /** Gives the parts in order: none when there is no cache, and fewer than all when it cannot be read. */
  read(onPart: (part: CachePart) => void): Promise<void>;
  /** Takes the parts in order. The cache stays as it was until the last one has been written. */
  write(part: CachePart): Promise<void>;
}
