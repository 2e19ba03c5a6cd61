import { isMap, isNode, parse, parseDocument, stringify, visit } from 'yaml';
import { tryOr } from '../platform/errors';

/** Throws if it is not valid. Warnings are off, since a template's `{{date}}` would log one. */
export const parseYaml = (yaml: string, options: { merge?: boolean } = {}): unknown =>
  parse(yaml, { logLevel: 'error', ...options });

/** The properties in a note's front matter. Null if it is not a valid mapping. */
export function parseProperties(yaml: string): Record<string, unknown> | null {
  const document = parseDocument(yaml, { logLevel: 'error' });
  if (document.errors.length > 0 || (document.contents !== null && !isMap(document.contents))) return null;
  return tryOr(null, () => (document.toJS() ?? {}) as Record<string, unknown>);
}

/** The names and values in YAML, as text. Null if it is not valid. */
export function scalarsIn(yaml: string): string[] | null {
  const document = parseDocument(yaml, { schema: 'failsafe', logLevel: 'error' });
  const scalars: string[] = [];
  visit(document, { Scalar: (_, { source }) => void (source && scalars.push(source)) });
  try {
    document.toJS();
  } catch {
    // An alias has lost its anchor.
    return null;
  }
  return document.errors.length === 0 ? scalars : null;
}

/** Also throws at what is valid but hardly meant: in `!done && open`, YAML takes `!done` for a tag and drops it. */
export function parseStrictYaml(yaml: string): unknown {
  const document = parseDocument(yaml, { logLevel: 'error' });
  const [problem] = [...document.errors, ...document.warnings];
  if (problem) throw problem;
  visit(document, (_, node) => {
    if (isNode(node) && node.tag === '!') throw new Error('A value starts with "!".');
  });
  return document.toJS();
}

export const writeYaml = (data: unknown): string => stringify(data, { lineWidth: 0 });
