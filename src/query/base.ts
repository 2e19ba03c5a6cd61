/** The YAML of a base. */
import * as z from 'zod/mini';
import { parseStrictYaml, writeYaml } from '../markdown/yaml';
import { messageOf } from '../platform/errors';
import { isRecord } from '../platform/is-record';
import { withoutBom } from '../text/bom';

const MAX_CHARACTERS = 100_000;

const text = z.pipe(z.union([z.string(), z.number(), z.boolean()]), z.transform(String));
const texts = z.nullish(z.record(z.string(), text));
const direction = z.optional(
  z.pipe(
    z.pipe(
      z.string(),
      z.transform((word) => word.toUpperCase()),
    ),
    z.enum(['ASC', 'DESC']),
  ),
);
/** Older bases say `column`. */
const ordering = z.pipe(
  z.transform((entry) =>
    isRecord(entry) ? { ...entry, property: entry.property ?? entry.column } : { property: entry },
  ),
  z.object({ property: text, direction }),
);

const view = z.looseObject({
  type: z._default(z.string(), 'table'),
  name: z.optional(text),
  filters: z.optional(z.unknown()),
  order: z.nullish(z.array(text)),
  sort: z.nullish(z.array(ordering)),
  groupBy: z.nullish(ordering),
  limit: z.nullish(z.int().check(z.gte(0))),
  summaries: texts,
});

const base = z.looseObject({
  filters: z.optional(z.unknown()),
  formulas: texts,
  properties: z.nullish(z.record(z.string(), z.nullable(z.looseObject({ displayName: z.optional(text) })))),
  summaries: texts,
  views: z.nullish(z.array(view)),
});

export type View = z.output<typeof view>;
export type Base = z.output<typeof base>;

/** Keys that only say how a base looks, or where it puts new notes. */
const COSMETIC = ['columnSize', 'rowHeight', 'display', 'newItemFolder', 'newItemTemplate'];

function assertKnownKeys(data: object, shape: object, place: string): void {
  const known = Object.keys(shape);
  const stray = Object.keys(data).find((key) => !known.includes(key) && !COSMETIC.includes(key));
  if (stray) throw new Error(`${place} cannot have "${stray}". Its keys are ${known.join(', ')}.`);
}

/** A query needs only one view, so that view's keys may stand at the top. */
function withView(data: Record<string, unknown>): Record<string, unknown> {
  if (data.views) return data;
  const { filters, formulas, properties, ...rest } = data;
  return { filters, formulas, properties, views: [rest] };
}

/**
 * A saved base may hold keys of other plugins, which Obsidian ignores. In a query such a key is a mistake, and ignoring
 * it would give a wrong answer.
 */
export function readBase(yaml: string, kind: 'saved' | 'inline'): Base {
  if (yaml.length > MAX_CHARACTERS) throw new Error(`The base is longer than ${MAX_CHARACTERS} characters.`);
  let data: unknown;
  try {
    data = parseStrictYaml(withoutBom(yaml)) ?? {};
  } catch (cause) {
    const advice = 'Put an expression in single quotes when it starts with ! or a quote, or holds ": " or " #".';
    throw new Error(`The base is not valid YAML: ${messageOf(cause).trim()}\n${advice}`, { cause });
  }
  if (!isRecord(data)) throw new Error('A base is a YAML mapping, such as "filters: rating >= 9".');
  const parsed = z.safeParse(base, kind === 'inline' ? withView(data) : data);
  if (!parsed.success) throw new Error(`The base is not valid:\n${z.prettifyError(parsed.error)}`);
  if (kind === 'saved') return parsed.data;
  assertKnownKeys(parsed.data, base.shape, 'The top level of a base');
  for (const each of parsed.data.views ?? []) if (each.type === 'table') assertKnownKeys(each, view.shape, 'A view');
  return parsed.data;
}

export const viewNames = ({ views }: Base): string[] => (views ?? []).flatMap(({ name }) => name ?? []);

/** The first view, unless one is named. */
export function viewOf(base: Base, name: string | undefined): { view: View; place: string } {
  const views = base.views?.length ? base.views : [{ type: 'table' }];
  const index = name ? views.findIndex((each) => each.name?.toLowerCase() === name.toLowerCase()) : 0;
  const view = views[index];
  if (!view) throw new Error(`There is no view "${name}". There are: ${viewNames(base).join(', ') || 'none'}.`);
  return { view, place: `views[${index}]` };
}

const spelledOut = ({ property, direction = 'ASC' }: z.output<typeof ordering>): object => ({ property, direction });

const asGroup = (filters: unknown): unknown => (Array.isArray(filters) ? { and: filters } : filters);

/** A query as Obsidian wants it in a file: with nothing left to our defaults. `columns` are those of the view `shown`. */
export function baseFile(base: Base, shown: View, columns: string[]): string {
  const others = (base.views ?? []).filter((each) => each !== shown);
  const views = [{ ...shown, order: columns }, ...others].map(({ type, name, ...rest }, index) => ({
    type,
    name: name ?? `Table ${index + 1}`,
    ...rest,
    filters: asGroup(rest.filters),
    sort: rest.sort?.map(spelledOut),
    groupBy: rest.groupBy ? spelledOut(rest.groupBy) : undefined,
  }));
  return writeYaml({ ...base, filters: asGroup(base.filters), views });
}
