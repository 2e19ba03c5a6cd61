/** The hashes that a learning keeps among its properties, and that tell a reader nothing. A user's own `evidence` is none. */
const HASH_LINE = /^(?:fingerprint|evidence): ["']?v1-[\da-f]{1,8}(?::\d+(?: v1-[\da-f]{1,8}:\d+)*)?["']?\s*$/;

export const isHashLine = (line: string): boolean => HASH_LINE.test(line);

export const isHashProperty = (name: string, value: unknown): boolean =>
  typeof value === 'string' && isHashLine(`${name}: ${value}`);
