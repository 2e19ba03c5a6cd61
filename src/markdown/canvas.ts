import { tryOr } from '../platform/errors';
import { withoutBom } from '../text/bom';
import { wikiLinksIn } from './link-syntax';

/** Throws if it is not JSON. `onString` is told of each string, at any depth. */
export function parseCanvas(json: string, onString?: (key: string, value: string) => void): unknown {
  return JSON.parse(withoutBom(json), (key, value: unknown) => {
    if (typeof value === 'string') onString?.(key, value);
    return value;
  });
}

function nodesOf(json: string): Record<string, unknown>[] {
  try {
    const { nodes } = parseCanvas(json) as { nodes: unknown[] };
    return nodes.map((node) => Object(node) as Record<string, unknown>);
  } catch {
    return [];
  }
}

/** All that a reader sees on the cards. */
export const canvasText = (json: string): string =>
  nodesOf(json)
    .flatMap(({ text, label, url }) => [text, label, url].filter((value) => typeof value === 'string'))
    .join('\n\n');

/** The files that are placed on it, and the targets of the wikilinks on its cards. */
export const canvasLinks = (json: string): string[] =>
  nodesOf(json).flatMap(({ file, text }) => [
    ...(typeof file === 'string' ? [file] : []),
    ...(typeof text === 'string' ? wikiLinksIn(text).map(({ target }) => target) : []),
  ]);

/** The cards that show a file, in the order in which they are written. */
export const fileCardsOf = (json: string): { file: string; subpath: string }[] =>
  nodesOf(json).flatMap(({ file, subpath }) =>
    typeof file === 'string' ? { file, subpath: typeof subpath === 'string' ? subpath : '' } : [],
  );

const JSON_STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;

/** Changes the strings that can refer to a file. It edits the JSON text, so that the file keeps its layout. */
export function replaceInCanvas(json: string, replace: (value: string, kind: 'path' | 'text') => string): string {
  return json.replace(
    new RegExp(String.raw`("(file|background|text)"\s*:\s*)(${JSON_STRING})`, 'g'),
    (whole, lead: string, key: string, literal: string) => {
      const value = stringIn(literal);
      if (value === undefined) return whole;
      const changed = replace(value, key === 'text' ? 'text' : 'path');
      return changed === value ? whole : lead + JSON.stringify(changed);
    },
  );
}

/** The same for the heading or block that a file's card is narrowed to. */
export function replaceSubpathsInCanvas(json: string, replace: (subpath: string, file: string) => string): string {
  const nodes = json.includes('"subpath"') ? nodesOf(json).filter(({ subpath }) => typeof subpath === 'string') : [];
  const fields = new RegExp(String.raw`("subpath"\s*:\s*)(${JSON_STRING})`, 'g');
  return json.replace(fields, (whole, lead: string, literal: string) => {
    const { file, subpath } = nodes.shift() ?? {};
    if (typeof file !== 'string' || typeof subpath !== 'string' || subpath !== stringIn(literal)) return whole;
    const changed = replace(subpath, file);
    return changed === subpath ? whole : lead + JSON.stringify(changed);
  });
}

function stringIn(literal: string): string | undefined {
  return tryOr(undefined, () => JSON.parse(literal) as string);
}
