import type { Http } from '../network/http';
import type { GitHistoryReader } from '../privacy/private-copies';
import type { Files } from '../vault/disk';
import type { Web } from '../web/web';
import type { McpProcesses } from './processes';
import type { Redirects } from './redirects';

/** The parts of `System` that MCP needs. Without `mcp`, only remote servers work. */
export interface McpSystem {
  files: Files;
  http: Http;
  mcp?: McpProcesses;
  redirects: Redirects;
  shell?: GitHistoryReader;
  web: Web;
}
