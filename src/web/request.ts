import type { RunContext } from '../tools/tool';
import { webAddress } from './fetch-effect';
import type { Route, Web, WebResponse } from './web';

const MAX_REDIRECTS = 10;

/** `problem` can quote a server, as a certificate's names or a redirect's address do. */
export type FetchOutcome<Content> = { url: URL; hosts: string[] } & (
  { response: WebResponse; content: Content } | { problem: string }
);

export const problemOf = (error: unknown): string => {
  const { message, code } = error as { message?: string; code?: string };
  return message || code || 'The connection failed.';
};

/** Going from http to https on the same host reaches nobody new. */
const originsCovering = ({ origin }: URL): string[] => [origin, origin.replace(/^https:/, 'http:')];

/**
 * Requests an address that the gate has allowed, and asks it again for each new origin and each local address.
 * A page that `read` finds to have a `refresh` counts as a redirect.
 */
export async function follow<Content extends { refresh?: string }>(
  web: Web,
  start: URL,
  authorize: RunContext['authorize'],
  read: (response: WebResponse, url: URL, route: Route) => Promise<Content>,
  signal: AbortSignal,
): Promise<FetchOutcome<Content>> {
  const judged = new Map<string, Route>();
  const hosts: string[] = [];
  for (let [url, redirects] = [start, 0]; ; redirects++) {
    const { href, host } = url;
    const failure = (error: unknown): FetchOutcome<Content> => {
      signal.throwIfAborted();
      return { url, hosts, problem: problemOf(error) };
    };
    let route = originsCovering(url)
      .map((origin) => judged.get(origin))
      .find(Boolean);
    if (!route) {
      const redirect = redirects > 0;
      const effect = {
        kind: 'fetch',
        url: href,
        host,
        userSupplied: !redirect,
        redirect,
        local: await web.isLocal(href),
      } as const;
      if (redirect) await authorize([effect]);
      const found = await web.resolve(href, signal).catch(failure);
      if ('url' in found) return found;
      if (found.local && !effect.local) await authorize([{ ...effect, local: true }]);
      judged.set(url.origin, (route = found));
    }

    if (!hosts.includes(host)) hosts.push(host);
    const response = await web.get(href, route.addresses, signal).catch(failure);
    if ('url' in response) return response;
    let { location } = response;
    if (!location) {
      const content = await read(response, url, route);
      location = response.status < 300 ? content.refresh : undefined;
      // A page may also just reload itself.
      if (!location || webAddress(location, url)?.href === href) return { url, hosts, response, content };
    }
    const next = webAddress(location, url);
    if (!next) return failure(new Error(`It redirects to ${location}, which is not an http or https address.`));
    if (redirects === MAX_REDIRECTS) return failure(new Error(`It redirects more than ${MAX_REDIRECTS} times.`));
    url = next;
  }
}
