/** Converts MCP tools to specs that the API accepts, since one invalid tool would fail every request. */
import { isRecord } from '../platform/is-record';
import { shortHash } from '../text/short-hash';
import type { McpToolName } from '../tools/tool';
import type { McpToolInfo } from './servers';

type Schema = Record<string, unknown>;

const MAX_NAME = 64;
const MAX_DESCRIPTION = 2000;
const MAX_QUOTED_SCHEMA = 4000;
const PROPERTY_NAME = /^[\w.-]{1,64}$/;
const TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];
const BRANCHES = ['anyOf', 'oneOf', 'allOf'];
const HOLDS_SCHEMA = [
  ...BRANCHES,
  'items',
  'prefixItems',
  'additionalProperties',
  'not',
  'if',
  'then',
  'else',
  'contains',
];
const HOLDS_MAP = ['properties', 'patternProperties', '$defs', 'definitions'];

const hashOf = (text: string): string => shortHash(text).toString(36);

/** A name that was changed or is ambiguous gets a hash suffix, which keeps it unique without looking at other tools. */
export function apiName(server: string, tool: string): McpToolName {
  const name: McpToolName = `mcp__${server}__${tool}`;
  if (/^[\w-]+$/.test(name) && name.length <= MAX_NAME && !/__|_$/.test(server)) return name;
  const suffix = `_${hashOf(`${server}/${tool}`)}`;
  const safe = `${server.slice(0, 20)}__${tool}`.replace(/[^\w-]/g, '_');
  return `mcp__${safe.slice(0, MAX_NAME - 'mcp__'.length - suffix.length)}${suffix}`;
}

/** Converts older JSON Schema drafts, which most servers use. The server still validates the input. */
function toDraft2020(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(toDraft2020);
  if (!isRecord(schema)) return schema;
  const entries = Object.entries(schema).flatMap(([key, value]): [string, unknown][] => {
    if (['$schema', '$id', 'id', 'additionalItems'].includes(key)) return [];
    if (key === 'type' && ![value].flat().every((type) => TYPES.includes(type as string))) return [];
    if (key === 'required' && !Array.isArray(value)) return [];
    if (key.startsWith('exclusiveM') && typeof value !== 'number') return [];
    if (HOLDS_MAP.includes(key) && isRecord(value))
      return [[key, Object.fromEntries(Object.entries(value).map(([name, each]) => [name, toDraft2020(each)]))]];
    return [
      [
        key === 'items' && Array.isArray(value) ? 'prefixItems' : key,
        HOLDS_SCHEMA.includes(key) ? toDraft2020(value) : value,
      ],
    ];
  });
  return Object.fromEntries(entries);
}

/** The API refuses top-level branches and unusual property names, so those move into the description. */
export function apiSpec(
  server: string,
  { description = '', inputSchema }: McpToolInfo,
): { description: string; schema: Schema } {
  const whole = toDraft2020(inputSchema) as Schema;
  const all = Object.entries(isRecord(whole.properties) ? whole.properties : {});
  const properties = all.filter(([name]) => PROPERTY_NAME.test(name));
  const isReduced = properties.length < all.length || BRANCHES.some((key) => key in whole);
  const dropped = isReduced ? [...BRANCHES, 'additionalProperties', 'required'] : [];
  const rest = Object.entries(whole).filter(([key]) => !dropped.includes(key));
  return {
    description: [
      `From the MCP server "${server}". ${description.slice(0, MAX_DESCRIPTION)}`.trim(),
      ...(isReduced ? [`The input must match: ${JSON.stringify(whole).slice(0, MAX_QUOTED_SCHEMA)}`] : []),
    ]
      .join('\n')
      .toWellFormed(),
    schema: { ...Object.fromEntries(rest), type: 'object', properties: Object.fromEntries(properties) },
  };
}
