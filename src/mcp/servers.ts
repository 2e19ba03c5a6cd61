import type { McpProgram } from './processes';

export interface RemoteConfig {
  url: string;
  headers: Record<string, string>;
  /** For an issuer that wants its clients registered by hand. */
  oauth?: { clientId?: string; clientSecret?: string; callbackPort?: number; scope?: string };
}

export type McpConfig = (McpProgram & { sandbox: boolean }) | RemoteConfig;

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

export interface McpPromptInfo {
  name: string;
  description?: string;
  arguments?: { name: string; description?: string; required?: boolean }[];
}

export interface McpResourceInfo {
  uri: string;
  name: string;
  title?: string;
}

/** A failure that the model may be told of. `detail` is for the user alone, in their language. */
export class McpFailure extends Error {
  constructor(
    message: string,
    readonly detail: string,
  ) {
    super(message);
  }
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
  /** What the settings describe, or else `json`, by name. Starts nothing. */
  configured(json?: string): Promise<{ servers: McpServer[]; problems: string[] }>;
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
  prompts(server: McpServer): Promise<McpPromptInfo[]>;
  resources(server: McpServer): Promise<McpResourceInfo[]>;
  /** The contents of the prompt's messages, in order. */
  prompt(server: McpServer, name: string, values: Record<string, string>, signal: AbortSignal): Promise<McpResult>;
  resource(server: McpServer, uri: string, signal: AbortSignal): Promise<McpResult>;
  isSignedIn(server: McpServer): boolean;
  /** `open` is given the page on which the user signs in. */
  signIn(server: McpServer, open: (address: string) => void, signal: AbortSignal): Promise<void>;
  /** Forgets the tokens. Rejects if their issuer could not be told. */
  signOut(server: McpServer): Promise<void>;
}

/** How `readOnlyTools` names a tool. Server names hold no slash. */
export const toolKey = (server: string, tool: string): string => `${server}/${tool}`;
