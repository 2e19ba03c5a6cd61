import { formatProblems } from '../markdown/format-problems';
import { scalarsIn } from '../markdown/yaml';
import { extensionOf } from '../paths';
import { tryOr } from '../platform/errors';
import type { Versions } from './parts';

/** A test that merged YAML is valid and holds only values of its versions. Any passes if a side is not valid itself. */
export function yamlCheck({ base, current, undone }: Versions): (merged: string) => boolean {
  const known = new Set([scalarsIn(base) ?? [], scalarsIn(current), scalarsIn(undone)].flat());
  return (merged) => known.has(null) || (scalarsIn(merged)?.every((scalar) => known.has(scalar)) ?? false);
}

/** With no name twice in an object, where parsing would silently drop a value. */
function isJson(text: string): boolean {
  const strings = (json: string): number => json.replace(/\\.|[^"\\]+/g, '').length / 2;
  return tryOr(false, () => strings(JSON.stringify(JSON.parse(text))) === strings(text));
}

/** A test that a merged canvas, base, JSON or YAML file is as valid as both sides are. */
export function formatCheck(path: string, versions: Versions): (merged: string) => boolean {
  const opens = (text: string): boolean => formatProblems(path, text).length === 0;
  const parses = ['json', 'canvas'].includes(extensionOf(path)) ? isJson : yamlCheck(versions);
  const checks = [parses, opens].filter((check) => check(versions.current) && check(versions.undone));
  return (merged) => checks.every((check) => check(merged));
}
