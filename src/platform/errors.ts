export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** What `work` returns, or `fallback` if it throws. For synchronous work only. */
export function tryOr<Result, Fallback>(fallback: Fallback, work: () => Result): Result | Fallback {
  try {
    return work();
  } catch {
    return fallback;
  }
}
