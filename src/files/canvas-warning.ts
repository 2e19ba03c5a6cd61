import { type CanvasNode, canvasLayout, overlapsIn } from '../markdown/canvas-layout';
import { asObsidianSpells } from '../paths';
import { isSealed } from '../vault/place';
import type { Vault } from '../vault/vault';
import { shortList } from './access';

const describe = ({ id, x, y, width, height }: CanvasNode): string =>
  `"${id}" (x ${x} to ${x + width}, y ${y} to ${y + height})`;

const overlapLines = (nodes: CanvasNode[]): string[] =>
  overlapsIn(nodes).map(([under, over]) => `Nodes ${describe(under)} and ${describe(over)} overlap.`);

/** A canvas needs the exact path. Nothing is said of a private place, not even whether a file is there. */
async function isMissing(vault: Vault, path: string): Promise<boolean> {
  const place = await vault.locate(path).catch(() => null);
  if (place && isSealed(place)) return false;
  return place?.kind !== 'file' || place.zone === 'outside' || asObsidianSpells(place.path) !== asObsidianSpells(path);
}

/** The faults that a write gave a canvas, which the model cannot see. Those that it had may be the user's wish. */
export async function canvasWarning(vault: Vault, before: string, after: string): Promise<string> {
  const [old, { nodes }] = [canvasLayout(before).nodes, canvasLayout(after)];
  const known = new Set([...overlapLines(old), ...old.map(({ content }) => content)]);
  const faults = overlapLines(nodes).filter((line) => !known.has(line));
  for (const { id, type, content } of nodes)
    if (type === 'file' && !known.has(content) && (await isMissing(vault, content)))
      faults.push(`Node "${id}" shows a missing file: ${content} does not exist.`);
  return faults.length > 0 ? `\nThe canvas has faults, which you should mend:\n${shortList(faults, 20)}` : '';
}
