import { createHash, randomBytes } from 'node:crypto';
import { readSync } from 'node:fs';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { yieldToUi } from '../../platform/yield-to-ui';

/*
 * The log is a header and then frames. The header is one line: the format version, and a generation that changes
 * whenever the log is rewritten. A frame is a mark, the lengths of its two parts, a checksum, one record as deflated
 * JSON, and data. The checksum leaves out the data, which its SHA-256 addresses vouch for.
 */
const FORMAT = 1;
export const HEADER_BYTES = 48;
const MARK = Buffer.from([0xc0, 0x43, 0x4b, 0xf5]);
const PREFIX_BYTES = 20;
const SEARCH_BYTES = 1 << 20;

class NewerFormatError extends Error {
  override name = 'NewerFormatError';
  constructor() {
    super('These checkpoints were written by a newer version of Consilience and were left as they are. Update it.');
  }
}

export const newHeader = (): Buffer =>
  Buffer.from(`consilience checkpoints ${FORMAT} ${randomBytes(8).toString('hex')}`.padEnd(HEADER_BYTES - 1) + '\n');

export function readHeader(fd: number): string {
  const header = readAt(fd, 0, HEADER_BYTES).toString('latin1');
  if (Number(/^consilience checkpoints (\d+)/.exec(header)?.[1]) > FORMAT) throw new NewerFormatError();
  return header;
}

export function readAt(fd: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  let done = 0;
  for (let count = 1; count > 0 && done < length; done += count)
    count = readSync(fd, buffer, done, length - done, position + done);
  return buffer.subarray(0, done);
}

const checksum = (prefix: Buffer, record: Buffer): Buffer =>
  createHash('sha256').update(prefix.subarray(0, 12)).update(record).digest().subarray(0, 8);

/** The data comes last. */
export function encodeFrame(record: unknown, data: Buffer = Buffer.alloc(0)): Buffer {
  const packed = deflateRawSync(JSON.stringify(record), { level: 1 });
  const prefix = Buffer.alloc(PREFIX_BYTES);
  MARK.copy(prefix);
  prefix.writeUInt32LE(packed.length, 4);
  prefix.writeUInt32LE(data.length, 8);
  checksum(prefix, packed).copy(prefix, 12);
  return Buffer.concat([prefix, packed, data]);
}

export interface Frame {
  record: unknown;
  dataStart: number;
  end: number;
}

/** The whole frames between two offsets. Damage costs only the frames that it touches. */
export async function* readFrames(fd: number, start: number, end: number): AsyncGenerator<Frame> {
  for (let at = start; at + PREFIX_BYTES <= end;) {
    await yieldToUi();
    const frame = frameAt(fd, at, end);
    if (frame) yield frame;
    at = frame?.end ?? nextMark(fd, at + 1);
  }
}

function frameAt(fd: number, at: number, limit: number): Frame | null {
  const prefix = readAt(fd, at, PREFIX_BYTES);
  if (!prefix.subarray(0, MARK.length).equals(MARK)) return null;
  const dataStart = at + PREFIX_BYTES + prefix.readUInt32LE(4);
  const end = dataStart + prefix.readUInt32LE(8);
  if (end > limit) return null;
  const packed = readAt(fd, at + PREFIX_BYTES, prefix.readUInt32LE(4));
  if (!checksum(prefix, packed).equals(prefix.subarray(12))) return null;
  return { record: JSON.parse(inflateRawSync(packed).toString()), dataStart, end };
}

function nextMark(fd: number, from: number): number {
  const index = readAt(fd, from, SEARCH_BYTES + MARK.length).indexOf(MARK);
  return from + (index < 0 ? SEARCH_BYTES : index);
}
