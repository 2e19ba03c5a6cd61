/** What a host name resolved to when it was checked. */
export interface Route {
  /** Empty when only the proxy can resolve the name. */
  addresses: string[];
  /** One of them belongs to this machine or its local network. */
  local: boolean;
}

export interface WebResponse {
  status: number;
  statusText: string;
  /** Of a redirect, whose body is not read. */
  location?: string;
  contentType: string;
  /** Decompressed. */
  body: Uint8Array;
}

/** The largest response, counted after decompression. */
export const MAX_WEB_BYTES = 30 * 2 ** 20;

/** Requests to hosts that nobody has vetted. Each call is bounded in time. */
export interface Web {
  /** Whether the host as written is this machine or its local network. Makes no DNS lookup, which could leak text. */
  isLocal(url: string): Promise<boolean>;
  resolve(url: string, signal: AbortSignal): Promise<Route>;
  /** One GET, with no cookies and no redirect followed. Without a proxy it connects to `addresses` and no other. */
  get(url: string, addresses: string[], signal: AbortSignal, maxBytes?: number): Promise<WebResponse>;
}
