/** Where the browser comes back to after a sign-in: a port on this device, open for that one visit (RFC 8252). */
export interface Redirects {
  /**
   * Calls `onListening` with the address, and resolves with the query of the first visit that carries `state`. The
   * visitor is shown `page`, as plain text. Port 0 takes any that is free.
   */
  receive(
    wanted: { port: number; state: string; page: string },
    onListening: (address: string) => void,
    signal: AbortSignal,
  ): Promise<string>;
}
