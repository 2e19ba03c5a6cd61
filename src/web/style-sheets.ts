import { webAddress } from './fetch-effect';
import type { Route, Web } from './web';

const MAX_REQUESTS = 40;
/** Of all the sheets together. */
const MAX_BYTES = 3 * 2 ** 20;
const MAX_MS = 10_000;

/** Comments are matched so that an import in one is passed over. */
const IMPORT = /\/\*.*?(?:\*\/|$)|@import\s*(?:url\(\s*)?(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"')]+))\s*\)?([^;{}]*);?/gis;

/**
 * Loads a page's style sheets from where the page came: the same origin, at the addresses that were judged.
 * So it reaches nobody new. A page on this machine or its network gets none, since a request there can set things off.
 */
export class StyleSheets {
  /** Whether any could not be loaded. */
  lacksSome = false;
  private readonly requested = new Set<string>();
  private bytes = 0;
  private deadline?: AbortSignal;

  constructor(
    private readonly web: Web,
    private readonly page: URL,
    private readonly route: Route,
    private readonly signal: AbortSignal,
  ) {}

  /** Puts each sheet in place of its `@import`. */
  async inline(css: string, base: string): Promise<string> {
    const sheets = await Promise.all(
      [...css.matchAll(IMPORT)].map(async ([whole, double, single, bare, condition = '']) => {
        const address = double ?? single ?? bare;
        if (!address) return whole;
        const media = condition.replace(/\blayer\b(?:\([^)]*\))?/, '').trim() || 'all';
        return `@media ${media}{${await this.load(address, base)}}`;
      }),
    );
    let next = 0;
    return css.replace(IMPORT, () => sheets[next++] ?? '');
  }

  private async load(address: string, base: string): Promise<string> {
    const url = webAddress(address, new URL(base));
    // Once is enough, and ends a cycle.
    if (url && this.requested.has(url.href)) return '';
    if (url?.origin === this.page.origin && !this.route.local && this.requested.size < MAX_REQUESTS) {
      this.requested.add(url.href);
      this.deadline ??= AbortSignal.timeout(MAX_MS);
      const signal = AbortSignal.any([this.signal, this.deadline]);
      const response = await this.web.get(url.href, this.route.addresses, signal, MAX_BYTES).catch(() => null);
      if (response?.location) return this.load(response.location, url.href);
      const isSheet = response?.status === 200 && /^text\/css/i.test(response.contentType);
      if (isSheet && (this.bytes += response.body.length) <= MAX_BYTES)
        return this.inline(new TextDecoder().decode(response.body), url.href);
    }
    this.lacksSome = true;
    return '';
  }
}
