import { parse, type ParseError } from 'jsonc-parser';
import { mcpProblemText } from '../i18n/mcp';
import { isRecord } from '../platform/is-record';
import type { McpConfig } from './servers';

type Entry = Record<string, unknown>;

const isText = (value: unknown): value is string => typeof value === 'string';
const isTextMap = (value: unknown): boolean => isRecord(value) && Object.values(value).every(isText);

const isPort = (value: unknown): boolean => Number.isInteger(value) && Number(value) > 0 && Number(value) < 2 ** 16;
const isOAuth = (value: unknown): boolean =>
  isRecord(value) &&
  Object.entries(value).every(([key, each]) => (key === 'callbackPort' ? isPort(each) : isText(each)));

const FIELDS: Record<string, [fits: (value: unknown) => boolean, example: string]> = {
  args: [(value) => Array.isArray(value) && value.every(isText), '["-y", "package"]'],
  env: [isTextMap, '{"NAME": "value"}'],
  headers: [isTextMap, '{"Authorization": "Bearer …"}'],
  oauth: [isOAuth, '{"clientId": "…", "callbackPort": 8976}'],
  cwd: [isText, '"/path/to/folder"'],
  sandbox: [(value) => typeof value === 'boolean', 'false'],
};

/** Returns an error message for an invalid entry. Unknown fields are dropped, so they do not affect the fingerprint. */
function configOf(name: string, entry: Entry): McpConfig | string {
  if (!/^[^/]+$/.test(name)) return mcpProblemText.name({ name });
  for (const [field, [fits, example]] of Object.entries(FIELDS))
    if (field in entry && !fits(entry[field])) return mcpProblemText.field({ name, field, example });
  const { command, url, type, args = [], env = {}, headers = {}, oauth, cwd, sandbox = true } = entry;
  if (isText(command) && command && url === undefined) return { command, args, env, cwd, sandbox } as McpConfig;
  if (isText(url) && /^https?:/i.test(url) && URL.canParse(url) && command === undefined && type !== 'sse')
    return { url, headers, oauth } as McpConfig;
  return mcpProblemText.transport({ name });
}

/** Sorted by name. An invalid entry does not affect the others. */
export function parseMcpConfig(text: string): { servers: { name: string; config: McpConfig }[]; problems: string[] } {
  if (text.trim() === '') return { servers: [], problems: [] };
  const errors: ParseError[] = [];
  // As it is copied from a README: in a code fence, with comments and trailing commas. Lines keep their numbers.
  const json = text.replace(/^\uFEFF|^[ \t]*(```|~~~).*$/gm, '').replace(/^[\u00A0\u3000 ]+/gm, '');
  const parsed: unknown = parse(json, errors, { allowTrailingComma: true });
  // Only the line is named, since its text may hold a key.
  if (errors[0])
    return {
      servers: [],
      problems: [mcpProblemText.json({ line: json.slice(0, errors[0].offset).split('\n').length })],
    };
  const listed = isRecord(parsed) && (parsed.mcpServers ?? parsed.servers);
  if (!isRecord(listed)) return { servers: [], problems: [mcpProblemText.shape()] };
  const entries = Object.entries(listed)
    .filter(([, entry]) => !isRecord(entry) || entry.disabled !== true)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, entry]) => ({ name, config: configOf(name, isRecord(entry) ? entry : {}) }));
  return {
    servers: entries.flatMap(({ name, config }) => (isText(config) ? [] : [{ name, config }])),
    problems: entries.map(({ config }) => config).filter(isText),
  };
}
