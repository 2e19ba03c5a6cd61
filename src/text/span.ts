/** A stretch of text, as offsets. */
export type Span = [start: number, end: number];
