/** 32-bit FNV-1a over code points. Notes and chats store its results, so it can never change. */
export function shortHash(text: string): number {
  let hash = 0x811c9dc5;
  for (const character of text) hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 0x01000193);
  return hash >>> 0;
}
