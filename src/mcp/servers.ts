import type { McpProgram } from './processes';

export type McpConfig = (McpProgram & { sandbox: boolean }) | { url: string; headers: Record<string, string> };

export interface McpServer {
  name: string;
  config: McpConfig;
  /** A hash of the configuration, to which trust is tied. */
  fingerprint: string;
  trusted: boolean;
}

export interface McpToolInfo {
  name: string;
  description?: string;
  inputSchema: Record<string, unknown>;
}

/** The parts of a result that the model can be given. */
export interface McpResult {
  content: (
    | { type: 'text'; text: string }
    | { type: 'image' | 'audio'; data: string; mimeType: string }
    | { type: 'resource_link'; uri: string; name: string }
    | { type: 'resource'; resource: { uri: string; mimeType?: string; text?: string; blob?: string } }
  )[];
  structuredContent?: unknown;
  isError?: boolean;
}

/** Problems and warnings are in the user's language. */
export interface McpServers {
  /** What the settings describe, by name. Starts nothing. */
  configured(): Promise<{ servers: McpServer[]; problems: string[] }>;
  /** Trusts the server exactly as given, or stops it and forgets its read-only marks. */
  setTrust(server: McpServer, trusted: boolean): Promise<void>;
  /** Starts a trusted server if need be. */
  tools(server: McpServer): Promise<McpToolInfo[]>;
  /** The trusted servers that are ready. One that is not is waited for briefly, then passed over with a warning. */
  available(signal: AbortSignal): Promise<{ ready: { server: McpServer; tools: McpToolInfo[] }[]; warnings: string[] }>;
  call(
    server: McpServer,
    tool: string,
    input: object,
    progress: (text: string) => void,
    signal: AbortSignal,
  ): Promise<McpResult>;
}

/** How `readOnlyTools` names a tool. Server names hold no slash. */
export const toolKey = (server: string, tool: string): string => `${server}/${tool}`;
