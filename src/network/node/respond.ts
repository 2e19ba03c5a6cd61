import http, { type ClientRequest, type IncomingMessage } from 'node:http';
import https, { type RequestOptions } from 'node:https';
import tls, { type SecureContext } from 'node:tls';

const UNKNOWN_ROOT = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)/;

/** Node's roots and the operating system's, once a server has needed more than Node's. */
let secureContext: SecureContext | undefined;

/** Done only when needed, since reading the system's store holds up the window. Node can do it from 22.15 on. */
function trustSystemRoots(): SecureContext | undefined {
  const { getCACertificates: roots } = tls as { getCACertificates?: (store: string) => string[] };
  return (secureContext ??= roots && tls.createSecureContext({ ca: [...roots('default'), ...roots('system')] }));
}

/**
 * Sends a request and waits for the head of its response. `started` gets each request made, so that it can be ended.
 * A company's proxy or gateway signs with a root that only the operating system knows. Nothing is sent before a
 * handshake has succeeded, so it is safe to try again with those roots.
 */
export async function respond(
  url: URL,
  options: RequestOptions,
  started: (request: ClientRequest) => void,
  body?: string | Uint8Array,
): Promise<IncomingMessage> {
  const trust = { secureContext };
  // As text, because Node may not take the page's `URL`.
  const request = (url.protocol === 'https:' ? https : http).request(url.href, { ...options, ...trust });
  try {
    return await new Promise((resolve, reject) => {
      started(request.on('response', resolve).on('error', reject));
      request.end(body);
    });
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (trust.secureContext || !UNKNOWN_ROOT.test(code) || !trustSystemRoots()) throw error;
    return respond(url, options, started, body);
  }
}
