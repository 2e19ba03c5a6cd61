export interface HttpRequest {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: string | Uint8Array;
}

export interface HttpHead {
  status: number;
  /** Names are in lower case. */
  headers: Record<string, string>;
}

/** HTTP outside the page, so that it streams and is not subject to CORS. */
export interface Http {
  /**
   * Sends one request, through the system's proxy where there is one. Calls `onHead` once, then `onChunk` as the body
   * arrives, and resolves at its end. Any status counts as a response, and a redirect is never followed, so credentials
   * go to this address alone. Rejects when the connection fails or breaks, and with an `AbortError` on abort.
   */
  request(
    request: HttpRequest,
    onHead: (head: HttpHead) => void,
    onChunk: (bytes: Uint8Array) => void,
    signal: AbortSignal,
  ): Promise<void>;
}
