import type { PackedPostings } from './postings';

/** Raise it whenever the layout, or the terms that a text yields, change. */
const FORMAT_VERSION = 6;
const ARRAYS = ['bounds', 'slots', 'starts', 'entries'] as const;
/** In words of 32 bits: the version, a checksum, the bytes of JSON, and each array's length. Then the arrays and the JSON. */
const HEADER_WORDS = 3 + ARRAYS.length;

interface Snapshot<Document> extends PackedPostings {
  documents: Document[];
}

function checksum(words: Uint32Array): number {
  let sum = 1;
  for (let index = 2; index < words.length; index++)
    sum = Math.imul(sum ^ (sum >>> 15) ^ (words[index] as number), 0x01000193);
  return sum >>> 0;
}

export function encodeSnapshot<Document>(snapshot: Snapshot<Document>): Uint8Array {
  const json = new TextEncoder().encode(JSON.stringify({ documents: snapshot.documents, text: snapshot.text }));
  const lengths = ARRAYS.map((name) => snapshot[name].length);
  const words = new Uint32Array(
    lengths.reduce((sum, length) => sum + length, HEADER_WORDS + Math.ceil(json.length / 4)),
  );
  words.set([FORMAT_VERSION, 0, json.length, ...lengths]);
  let at = HEADER_WORDS;
  for (const name of ARRAYS) {
    words.set(snapshot[name], at);
    at += snapshot[name].length;
  }
  const bytes = new Uint8Array(words.buffer);
  bytes.set(json, at * 4);
  words[1] = checksum(words);
  return bytes;
}

/** Null when the bytes are damaged or of another version. The arrays are views of the bytes. */
export function decodeSnapshot<Document>(bytes: Uint8Array): Snapshot<Document> | null {
  if (bytes.length < HEADER_WORDS * 4 || bytes.length % 4 !== 0) return null;
  const aligned = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  const words = new Uint32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4);
  const [version, sum, jsonLength = 0, ...lengths] = words.subarray(0, HEADER_WORDS);
  if (version !== FORMAT_VERSION || sum !== checksum(words)) return null;
  let at = HEADER_WORDS;
  const arrays = ARRAYS.map((name, index) => [name, words.subarray(at, (at += lengths[index] ?? 0))] as const);
  const json = new TextDecoder().decode(aligned.subarray(at * 4, at * 4 + jsonLength));
  return { ...JSON.parse(json), ...Object.fromEntries(arrays) } as Snapshot<Document>;
}
