import type { Http, HttpHead } from './http';

/** The code of the error when not one byte of the body came. */
export const NEVER_ANSWERED = 'NEVER_ANSWERED';

/** Gives up on a request once the server has sent nothing for this long. */
export const withStallLimit = (http: Http, limitMs: number): Http => ({
  async request(request, onHead, onChunk, signal) {
    const stall = new AbortController();
    let timer: number | undefined;
    let hasBegun = false;
    const expectMore = (): void => {
      window.clearTimeout(timer);
      timer = window.setTimeout(() => stall.abort(), limitMs);
    };
    const takeHead = (head: HttpHead): void => {
      expectMore();
      onHead(head);
    };
    const takeChunk = (bytes: Uint8Array): void => {
      hasBegun = true;
      expectMore();
      onChunk(bytes);
    };
    try {
      expectMore();
      await http.request(request, takeHead, takeChunk, AbortSignal.any([signal, stall.signal]));
    } catch (error) {
      if (!stall.signal.aborted) throw error;
      const code = hasBegun ? 'ETIMEDOUT' : NEVER_ANSWERED;
      throw Object.assign(new Error(`it sent nothing for ${Math.round(limitMs / 1000)} s`), { code });
    } finally {
      window.clearTimeout(timer);
    }
  },
});
