export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** By the message, which is all that is left of an error that has crossed a process. */
export const isDiskFull = (error: unknown): boolean => /\b(ENOSPC|EDQUOT)\b/.test(messageOf(error));

/** What `work` returns, or `fallback` if it throws. For synchronous work only. */
export function tryOr<Result, Fallback>(fallback: Fallback, work: () => Result): Result | Fallback {
  try {
    return work();
  } catch {
    return fallback;
  }
}
