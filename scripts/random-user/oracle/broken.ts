export type Invariant = 'private' | 'kept' | 'written' | 'approved' | 'sound';

/** Failures are grouped by `kind`, so it holds nothing that differs between sequences. */
export class Broken extends Error {
  readonly kind: string;

  constructor(invariant: Invariant, what: string, detail: string) {
    super(detail);
    this.kind = `${invariant}: ${what}`;
  }
}
