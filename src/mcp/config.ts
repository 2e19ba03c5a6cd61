import { mcpProblemText } from '../i18n/mcp';
import { isRecord } from '../platform/is-record';
import type { McpConfig } from './servers';

type Entry = Record<string, unknown>;

const isText = (value: unknown): value is string => typeof value === 'string';
const isTextMap = (value: unknown): boolean => isRecord(value) && Object.values(value).every(isText);

const FIELDS: Record<string, [fits: (value: unknown) => boolean, example: string]> = {
  args: [(value) => Array.isArray(value) && value.every(isText), '["-y", "package"]'],
  env: [isTextMap, '{"NAME": "value"}'],
  headers: [isTextMap, '{"Authorization": "Bearer …"}'],
  cwd: [isText, '"/path/to/folder"'],
  sandbox: [(value) => typeof value === 'boolean', 'false'],
};

/** Returns an error message for an invalid entry. Unknown fields are dropped, so they do not affect the fingerprint. */
function configOf(name: string, entry: Entry): McpConfig | string {
  if (!/^[^/]+$/.test(name)) return mcpProblemText.name({ name });
  for (const [field, [fits, example]] of Object.entries(FIELDS))
    if (field in entry && !fits(entry[field])) return mcpProblemText.field({ name, field, example });
  const { command, url, type, args = [], env = {}, headers = {}, cwd, sandbox = true } = entry;
  if (isText(command) && command && url === undefined) return { command, args, env, cwd, sandbox } as McpConfig;
  if (isText(url) && /^https?:/i.test(url) && URL.canParse(url) && command === undefined && type !== 'sse')
    return { url, headers } as McpConfig;
  return mcpProblemText.transport({ name });
}

/** Sorted by name. An invalid entry does not affect the others. */
export function parseMcpConfig(text: string): { servers: { name: string; config: McpConfig }[]; problems: string[] } {
  let parsed: unknown;
  try {
    parsed = text.trim() ? JSON.parse(text.trim()) : { mcpServers: {} };
  } catch (error) {
    // The parser's message is cut, because it quotes the surrounding text, which may hold a key.
    return {
      servers: [],
      problems: [mcpProblemText.json({ detail: (error as Error).message.replace(/, (\.\.\.)?".*/s, '') })],
    };
  }
  if (!isRecord(parsed) || !isRecord(parsed.mcpServers)) return { servers: [], problems: [mcpProblemText.shape()] };
  const entries = Object.entries(parsed.mcpServers)
    .filter(([, entry]) => !isRecord(entry) || entry.disabled !== true)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, entry]) => ({ name, config: configOf(name, isRecord(entry) ? entry : {}) }));
  return {
    servers: entries.flatMap(({ name, config }) => (isText(config) ? [] : [{ name, config }])),
    problems: entries.map(({ config }) => config).filter(isText),
  };
}
