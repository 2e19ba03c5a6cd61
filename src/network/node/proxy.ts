import type { Agent } from 'node:http';

interface Electron {
  remote?: { session?: { defaultSession?: { resolveProxy?(url: string): Promise<string> } } };
}

/** `URL` has already brought every spelling of an IP address to one form. */
const LOOPBACK = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/;

const PAC_SCHEMES: Record<string, string> = { PROXY: 'http', HTTPS: 'https', SOCKS: 'socks4', SOCKS5: 'socks5h' };

/** The proxy for an address, or null to go direct. Environment variables come before the operating system's settings. */
export async function proxyFor(url: URL): Promise<string | null> {
  if (LOOPBACK.test(url.hostname)) return null;
  const variables = [`${url.protocol.slice(0, -1)}_proxy`, 'all_proxy'];
  if (!variables.some((name) => process.env[name] || process.env[name.toUpperCase()])) return desktopProxyFor(url);
  const { getProxyForUrl } = await import('proxy-from-env');
  return getProxyForUrl(url.href) || null;
}

/** Chromium knows the operating system's settings and PAC scripts, and answers like "PROXY host:8080; DIRECT". */
async function desktopProxyFor(url: URL): Promise<string | null> {
  if (typeof window === 'undefined') return null;
  const electron = (window as { require?: (name: string) => Electron | undefined }).require?.('electron');
  const answer = await electron?.remote?.session?.defaultSession?.resolveProxy?.(url.href);
  const [kind = '', address] = answer?.split(/[\s;]+/) ?? [];
  const scheme = PAC_SCHEMES[kind];
  return scheme ? `${scheme}://${address}` : null;
}

/** An agent that reaches the address through its proxy, or null where there is none. */
export async function proxyAgentFor(url: URL): Promise<Agent | null> {
  const proxy = await proxyFor(url);
  if (!proxy) return null;
  if (proxy.startsWith('socks')) return new (await import('socks-proxy-agent')).SocksProxyAgent(proxy);
  if (url.protocol === 'https:') return new (await import('https-proxy-agent')).HttpsProxyAgent(proxy);
  return new (await import('http-proxy-agent')).HttpProxyAgent(proxy);
}
