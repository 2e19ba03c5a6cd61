import { tryOr } from '../platform/errors';
import { wikiLinksIn } from './link-syntax';

/** Throws if it is not JSON. `onString` is told of each string, at any depth. */
export function parseCanvas(json: string, onString?: (key: string, value: string) => void): unknown {
  return JSON.parse(json.replace(/^\uFEFF/, ''), (key, value: unknown) => {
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

/** Changes the strings that can refer to a file. It edits the JSON text, so that the file keeps its layout. */
export function replaceInCanvas(json: string, replace: (value: string, kind: 'path' | 'text') => string): string {
  return json.replace(
    /("(file|background|text)"\s*:\s*)("[^"\\]*(?:\\.[^"\\]*)*")/g,
    (whole, lead: string, key: string, literal: string) => {
      const value = stringIn(literal);
      if (value === undefined) return whole;
      const changed = replace(value, key === 'text' ? 'text' : 'path');
      return changed === value ? whole : lead + JSON.stringify(changed);
    },
  );
}

function stringIn(literal: string): string | undefined {
  return tryOr(undefined, () => JSON.parse(literal) as string);
}
