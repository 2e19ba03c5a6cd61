import fs from 'node:fs';
import { basename, join } from 'node:path';
import { inflateRawSync } from 'node:zlib';
import { HEADER_BYTES, readAt, readFrames } from '../../src/undo/node/frames';

/** All that someone could get out of the checkpoint stores on this device, in use or not. */
export async function storedText(): Promise<string> {
  const stores = join(process.env.CONSILIENCE_DATA_DIR, 'checkpoints');
  const texts: string[] = [];
  for (const name of fs.readdirSync(stores, { recursive: true, encoding: 'utf8' })) {
    if (/large.[0-9a-f]{64}$/.test(name)) texts.push(fs.readFileSync(join(stores, name), 'latin1'));
    if (basename(name) !== 'log') continue;
    const fd = fs.openSync(join(stores, name), 'r');
    for await (const { record, dataStart, end } of readFrames(fd, HEADER_BYTES, fs.fstatSync(fd).size)) {
      texts.push(JSON.stringify(record));
      if (end > dataStart) texts.push(inflateRawSync(readAt(fd, dataStart, end - dataStart)).toString());
    }
    fs.closeSync(fd);
  }
  return texts.join('\n');
}
