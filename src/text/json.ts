/** Gives `fallback` for what is not JSON. */
export function parseJson(text: string, fallback: unknown = null): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return fallback;
  }
}
