import type { FetchLike } from '@modelcontextprotocol/client';
import { version } from '../../manifest.json';
import { fetchOver } from '../network/fetch';
import type { Http } from '../network/http';

/** Firewalls turn away a request that names no program. */
export function mcpFetch(http: Http): FetchLike {
  const send = fetchOver(http);
  return (url, init = {}) => {
    const headers = new Headers(init.headers);
    if (!headers.has('user-agent')) headers.set('user-agent', `Consilience/${version}`);
    return send(url, {
      ...init,
      headers,
      body: init.body instanceof URLSearchParams ? init.body.toString() : init.body,
    });
  };
}
