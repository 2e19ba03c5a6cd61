import { randomUUID } from 'node:crypto';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { tryFlush } from './flush';

/** Writes a file atomically and durably, readable by the user alone. Creates its folder if needed. */
export async function replaceFile(file: string, text: string): Promise<void> {
  const temporary = `${file}.${randomUUID()}`;
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  try {
    const handle = await open(temporary, 'w', 0o600);
    await handle
      .writeFile(text)
      .then(() => handle.datasync())
      .finally(() => handle.close());
    await rename(temporary, file);
    await tryFlush([dirname(file)]);
  } finally {
    await rm(temporary, { force: true });
  }
}
