export type Invariant = 'private' | 'kept' | 'written' | 'approved' | 'linked' | 'cited' | 'sound';

/** The kind of failure after which the process is of no further use. */
export const STUCK = 'sound: a step hung or threw';

/** Failures are grouped by `kind`, so it holds nothing that differs between sequences. */
export class Broken extends Error {
  readonly kind: string;

  constructor(invariant: Invariant, what: string, detail: string) {
    super(detail);
    this.kind = `${invariant}: ${what}`;
  }
}
