import type { Http } from '../network/http';
import type { GitHistoryReader } from '../privacy/private-copies';
import type { Files } from '../vault/disk';
import type { McpProcesses } from './processes';

/** The parts of `System` that MCP needs. Without `mcp`, only remote servers work. */
export interface McpSystem {
  files: Files;
  http: Http;
  mcp?: McpProcesses;
  shell?: GitHistoryReader;
}
