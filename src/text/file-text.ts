const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** A change is diffed, checked and planned again several times, and the bytes of a file are never modified. */
const decoded = new WeakMap<Uint8Array, string>();

/** Null when the bytes are not UTF-8 text. A byte order mark is kept, so that encoding gives the same bytes back. */
export function textOf(bytes: Uint8Array): string | null {
  try {
    const text = decoded.get(bytes) ?? decoder.decode(bytes);
    decoded.set(bytes, text);
    return text.includes('\0') ? null : text;
  } catch {
    return null;
  }
}

/**
 * For finding properties and links in any note, though it may not be written back. The first bytes tell UTF-16, by a
 * byte order mark or an ASCII character.
 */
export function decodeText(bytes: Uint8Array): string {
  const [first, second] = bytes;
  const encoding = first === 0xfe || first === 0 ? 'utf-16be' : first === 0xff || second === 0 ? 'utf-16le' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}

/** For comparing and showing: a file that is missing, or is not UTF-8, counts as empty. */
export const textOrEmpty = (bytes: Uint8Array | null | undefined): string => (bytes && textOf(bytes)) ?? '';

export function bytesOf(text: string): Uint8Array {
  const bytes = new TextEncoder().encode(text);
  decoded.set(bytes, text.toWellFormed());
  return bytes;
}

export function sameBytes(a: Uint8Array | null, b: Uint8Array | null): boolean {
  if (!a || !b || a === b || a.length !== b.length) return a === b;
  // A plain loop, as `every` takes ten times as long.
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** The `version` of a file that the model saw. */
export async function versionOf(bytes: Uint8Array): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes.slice()), 0, 12);
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}
