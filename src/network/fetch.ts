import type { Http, HttpHead, HttpRequest } from './http';

type Fetch = (url: string | URL | Request, init?: RequestInit) => Promise<Response>;

const STATUSES_WITHOUT_BODY = [204, 205, 304];

export const connectionError = (cause: Error & { code?: string }, host: string): Error =>
  new Error(`The connection to ${host} failed: ${cause.message || (cause.code ?? '')}`);

/** As much of `fetch` as the SDKs use: text or bytes go out, a stream comes back. */
export function fetchOver(http: Http, toError = connectionError): Fetch {
  return (url, init = {}) =>
    new Promise((resolve, reject) => {
      const request = {
        url: url instanceof Request ? url.url : url.toString(),
        method: init.method ?? 'GET',
        headers: Object.fromEntries(new Headers(init.headers)),
        body: (init.body ?? undefined) as HttpRequest['body'],
      };
      const aborter = new AbortController();
      const abort = (): void => aborter.abort();
      if (init.signal?.aborted) abort();
      init.signal?.addEventListener('abort', abort);

      let sink: ReadableStreamDefaultController<Uint8Array> | undefined;
      const body = new ReadableStream<Uint8Array>({
        start: (controller) => void (sink = controller),
        cancel: () => {
          sink = undefined;
          abort();
        },
      });
      const fail = (cause: Error): void => {
        const error = aborter.signal.aborted ? cause : toError(cause, new URL(request.url).host);
        reject(error);
        sink?.error(error);
        sink = undefined;
        abort();
      };
      const onHead = ({ status, headers }: HttpHead): void => {
        try {
          resolve(new Response(STATUSES_WITHOUT_BODY.includes(status) ? null : body, { status, headers }));
        } catch (error) {
          fail(error as Error);
        }
      };
      void http
        .request(request, onHead, (bytes) => sink?.enqueue(bytes), aborter.signal)
        .then(() => sink?.close(), fail)
        .finally(() => init.signal?.removeEventListener('abort', abort));
    });
}
