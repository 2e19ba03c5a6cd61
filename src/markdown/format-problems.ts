import { extensionOf } from '../paths';
import { isRecord } from '../platform/is-record';
import { withoutBom } from '../text/bom';
import { parseCanvas } from './canvas';
import { parseYaml } from './yaml';

type JsonObject = Record<string, unknown>;

const NODE_CONTENT: Record<string, string | null> = { text: 'text', file: 'file', link: 'url', group: null };
const SIDES = ['top', 'right', 'bottom', 'left'];
const EDGE_CHOICES = { fromSide: SIDES, toSide: SIDES, fromEnd: ['none', 'arrow'], toEnd: ['none', 'arrow'] };

const unless = (isFine: unknown, problem: string): string[] => (isFine ? [] : [problem]);

/** What would keep Obsidian from opening a canvas or a base. Fields that it does not know are left to plugins. */
export function formatProblems(path: string, text: string): string[] {
  const extension = extensionOf(path);
  const source = withoutBom(text);
  if ((extension !== 'canvas' && extension !== 'base') || source.trim() === '') return [];
  let data: unknown;
  try {
    data = extension === 'canvas' ? parseCanvas(source) : parseYaml(source);
  } catch (error) {
    return [`It is not valid ${extension === 'canvas' ? 'JSON' : 'YAML'}: ${(error as Error).message.split('\n')[0]}`];
  }
  if (!isRecord(data))
    return [
      `Its top level must be ${extension === 'canvas' ? 'an object with "nodes" and "edges"' : 'a mapping with "views"'}.`,
    ];
  return extension === 'canvas' ? canvasProblems(data) : baseProblems(data);
}

function canvasProblems({ nodes = [], edges = [] }: JsonObject): string[] {
  if (!Array.isArray(nodes) || !Array.isArray(edges) || !nodes.every(isRecord) || !edges.every(isRecord)) {
    return ['"nodes" and "edges" must be arrays of objects.'];
  }
  const nodeIds = new Set(nodes.map(({ id }) => id));
  const each = (kind: string, items: JsonObject[], check: (item: JsonObject) => string[]): string[] => {
    const seen = new Set<unknown>();
    return items.flatMap((item, index) => {
      const isNew = seen.size < seen.add(item.id).size;
      const name = typeof item.id === 'string' ? `"${item.id}"` : index + 1;
      return [
        ...unless(typeof item.id === 'string' && isNew, 'needs a string "id" of its own'),
        ...unless(
          item.color === undefined || typeof item.color === 'string',
          'needs "color" as a string: "1" to "6", or "#rrggbb"',
        ),
        ...check(item),
      ].map((problem) => `${kind} ${name} ${problem}.`);
    });
  };
  return [...each('Node', nodes, nodeProblems), ...each('Edge', edges, (edge) => edgeProblems(edge, nodeIds))];
}

function nodeProblems(node: JsonObject): string[] {
  const isKnown = typeof node.type === 'string' && Object.hasOwn(NODE_CONTENT, node.type);
  const content = isKnown ? NODE_CONTENT[node.type as string] : null;
  return [
    ...unless(isKnown, 'needs a "type" of text, file, link or group'),
    ...unless(!content || typeof node[content] === 'string', `needs a string "${content}"`),
    ...['x', 'y', 'width', 'height'].flatMap((key) => unless(typeof node[key] === 'number', `needs a number "${key}"`)),
  ];
}

function edgeProblems(edge: JsonObject, nodeIds: Set<unknown>): string[] {
  return [
    ...['fromNode', 'toNode'].flatMap((key) => unless(nodeIds.has(edge[key]), `needs "${key}" to be the id of a node`)),
    ...Object.entries(EDGE_CHOICES).flatMap(([key, choices]) =>
      unless(
        edge[key] === undefined || choices.includes(edge[key] as string),
        `needs "${key}" to be one of ${choices.join(', ')}`,
      ),
    ),
  ];
}

function baseProblems(base: JsonObject): string[] {
  const views = base.views ?? [];
  if (!Array.isArray(views) || !views.every(isRecord)) return ['"views" must be a list of mappings.'];
  const formulas = base.formulas ?? {};
  const isFormula = (value: unknown): boolean => typeof value !== 'object';
  return [
    ...filterProblems(base.filters, 'filters'),
    ...unless(
      isRecord(formulas) && Object.values(formulas).every(isFormula),
      '"formulas" must map names to strings; quote each formula.',
    ),
    ...unless(isRecord(base.properties ?? {}), '"properties" must be a mapping.'),
    ...views.flatMap((view, index) => [
      ...unless(typeof view.type === 'string', `View ${index + 1} needs a "type", such as table or cards.`),
      ...unless(Array.isArray(view.order ?? []), `View ${index + 1} needs "order" to be a list of properties.`),
      ...unless(typeof (view.limit ?? 0) === 'number', `View ${index + 1} needs "limit" to be a number.`),
      ...filterProblems(view.filters, `The filters of view ${index + 1}`),
    ]),
  ];
}

function filterProblems(filter: unknown, where: string): string[] {
  if (filter === undefined || typeof filter !== 'object' || filter === null) return [];
  const [[operator = '', parts] = [], ...others] = Object.entries(filter as JsonObject);
  if (others.length > 0 || !['and', 'or', 'not'].includes(operator) || !Array.isArray(parts)) {
    return [`${where}: a filter is a string, or exactly one of "and", "or" and "not" with a list of filters.`];
  }
  return parts.flatMap((part) => filterProblems(part, where));
}
