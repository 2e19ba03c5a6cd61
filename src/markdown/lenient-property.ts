import { parseProperties } from './yaml';

/**
 * A property that holds prose, as its writer meant it. People leave such a value unquoted though it holds `: ` or ` #`,
 * which YAML takes for an error or a comment. It is read alone, so that another broken property does not lose it.
 */
export function proseProperty(yaml: string, key: 'name' | 'description'): string | undefined {
  const [entry = '', written = ''] =
    new RegExp(String.raw`^${key}[ \t]*:(.*(?:\n(?:[ \t].*)?$)*)`, 'm').exec(yaml) ?? [];
  const parsed = parseProperties(entry)?.[key];
  const isCut = key === 'description' && !/^\s*["'|>]/.test(written);
  return (typeof parsed === 'string' && !isCut ? parsed : written).replace(/\s+/g, ' ').trim() || undefined;
}
