/** OAuth for a remote server. The library runs the flow; this says where things are kept and when a browser may open. */
import {
  auth,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  OAuthError,
  refreshAuthorization,
  RegistrationRejectedError,
  type AuthProvider,
  type FetchLike,
  type OAuthClientInformationMixed,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
} from '@modelcontextprotocol/client';
import { signInText } from '../i18n/mcp';
import { untilAborted } from '../platform/abort';
import { SignInNeeded } from './failures';
import { mcpFetch } from './fetch';
import type { RemoteConfig } from './servers';
import type { SignIn, SignIns } from './sign-ins';
import type { McpSystem } from './system';

const REQUEST_MS = 30_000;
const BROWSER_MS = 600_000;
const ENDED_FOR_GOOD: string[] = ['invalid_grant', 'invalid_client', 'unauthorized_client'];

/** What a server asked for when it turned a request away. */
interface Challenge {
  scope?: string;
  resourceMetadataUrl?: URL;
}

/**
 * The server names the addresses of its sign-in. One on the internet may not point into this network, and no secret
 * crosses the internet unencrypted.
 */
async function checkAddress({ web }: McpSystem, server: string, address: string | URL): Promise<void> {
  const { protocol, href, origin } = new URL(address);
  const isAllowed =
    /^https?:$/.test(protocol) && ((await web.isLocal(href)) ? await web.isLocal(server) : protocol === 'https:');
  if (!isAllowed) throw new Error(signInText.unsafeAddress({ address: origin === 'null' ? protocol : origin }));
}

/** It sends none of the entry's own headers, which are for the server alone. */
function signInFetch(system: McpSystem, server: string): FetchLike {
  const send = mcpFetch(system.http);
  return async (address, init) => {
    await checkAddress(system, server, address);
    return send(address, { ...init, signal: AbortSignal.timeout(REQUEST_MS) });
  };
}

/** Asks the issuer to end the sign-in (RFC 7009), if it offers that. */
export async function revoke(system: McpSystem, url: string, { tokens, client, metadata }: SignIn): Promise<void> {
  const endpoint = metadata && 'revocation_endpoint' in metadata && metadata.revocation_endpoint;
  if (typeof endpoint !== 'string') return;
  const { client_id, client_secret } = client;
  const token = tokens.refresh_token ?? tokens.access_token;
  const response = await signInFetch(system, url)(endpoint, {
    method: 'POST',
    headers: { 'content-type': 'application/x-www-form-urlencoded' },
    body: new URLSearchParams({ token, client_id, ...(client_secret && { client_secret }) }),
  });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
}

/** One server's authorization. As the transport's `AuthProvider` it only renews; `signIn` alone involves the user. */
export class Authorization implements AuthProvider {
  private challenge: Challenge = {};
  private renewing?: Promise<void>;
  private attempt?: AbortController;

  constructor(
    private readonly system: McpSystem,
    private readonly signIns: SignIns,
    private readonly config: RemoteConfig,
  ) {}

  token(): Promise<string | undefined> {
    return Promise.resolve(this.signIns.get(this.config.url)?.tokens.access_token);
  }

  onUnauthorized({ response }: { response: Response }): Promise<void> {
    this.remember(extractWWWAuthenticateParams(response));
    // A refresh token may be good for one use, so requests that fail together share a renewal.
    return (this.renewing ??= this.renew(response).finally(() => (this.renewing = undefined)));
  }

  /** The next sign-in asks for this too. */
  remember({ scope, resourceMetadataUrl = this.challenge.resourceMetadataUrl }: Challenge): void {
    this.challenge = { resourceMetadataUrl, scope: computeScopeUnion(this.challenge.scope, scope) };
  }

  /** An earlier sign-in stays until this one has succeeded. */
  async signIn(open: (address: string) => void, signal: AbortSignal): Promise<void> {
    const { url, oauth } = this.config;
    // One that was abandoned may still hold the port.
    this.attempt?.abort();
    const over = (this.attempt = new AbortController());
    await checkAddress(this.system, url, url);
    const timer = window.setTimeout(() => over.abort(new Error(signInText.timedOut())), BROWSER_MS);
    const state = crypto.randomUUID();
    try {
      const flow = new Promise<SignIn>((resolve, reject) => {
        const wanted = { port: oauth?.callbackPort ?? 0, state, page: signInText.comeBack() };
        const visit: Promise<string> = this.system.redirects.receive(
          wanted,
          (redirectUrl) => void this.authorize({ redirectUrl, state, visit }, open, over.signal).then(resolve, reject),
          over.signal,
        );
        visit.catch(reject);
      });
      this.signIns.set(url, await untilAborted(untilAborted(flow, over.signal), signal));
    } finally {
      window.clearTimeout(timer);
      over.abort();
    }
  }

  private async authorize(
    { redirectUrl, state, visit }: { redirectUrl: string; state: string; visit: Promise<string> },
    open: (address: string) => void,
    signal: AbortSignal,
  ): Promise<SignIn> {
    const { url, oauth } = this.config;
    // The port differs each time, and some issuers compare it, so each sign-in registers anew.
    let client: OAuthClientInformationMixed | undefined = oauth?.clientId
      ? { client_id: oauth.clientId, client_secret: oauth.clientSecret }
      : undefined;
    let verifier = '';
    let discovered: OAuthDiscoveryState | undefined;
    let resource: string | undefined;
    let tokens: SignIn['tokens'] | undefined;
    const provider: OAuthClientProvider = {
      redirectUrl,
      clientMetadata: { client_name: 'Consilience', redirect_uris: [redirectUrl], token_endpoint_auth_method: 'none' },
      state: () => state,
      clientInformation: (context) => client && { issuer: context?.issuer, ...client },
      saveClientInformation: (given) => void (client = given),
      codeVerifier: () => verifier,
      saveCodeVerifier: (given) => void (verifier = given),
      discoveryState: () => discovered,
      saveDiscoveryState: (given) => {
        discovered = given;
        const metadata = given.authorizationServerMetadata;
        if (!client && metadata && !metadata.registration_endpoint) throw new Error(signInText.needsClient());
      },
      saveResourceUrl: (given) => void (resource = given),
      tokens: () => undefined,
      saveTokens: (given) => void (tokens = given),
      redirectToAuthorization: async (address) => {
        await checkAddress(this.system, url, address);
        signal.throwIfAborted();
        open(address.href);
      },
    };
    const options = {
      serverUrl: url,
      resourceMetadataUrl: this.challenge.resourceMetadataUrl,
      scope: oauth?.scope ?? computeScopeUnion(this.signIns.get(url)?.tokens.scope, this.challenge.scope),
      fetchFn: signInFetch(this.system, url),
    };
    await auth(provider, options).catch((error: unknown) => {
      // With nothing to go by, the library has tried the usual address for registering.
      const isUnknown = error instanceof RegistrationRejectedError && !discovered?.authorizationServerMetadata;
      throw isUnknown ? new Error(signInText.notOffered()) : error;
    });
    const answer = new URLSearchParams(await visit);
    const authorizationCode = answer.get('code');
    if (!authorizationCode) throw new Error(signInText.declined({ reason: answer.get('error')?.slice(0, 60) ?? '?' }));
    await auth(provider, { ...options, authorizationCode, iss: answer.get('iss') ?? undefined });
    if (!tokens || !client || !discovered) throw new Error('The sign-in gave no token.');
    const { authorizationServerUrl: issuer, authorizationServerMetadata: metadata } = discovered;
    return { tokens, client, issuer, metadata, resource };
  }

  private async renew(refusal: Response): Promise<void> {
    const { url } = this.config;
    const held = this.signIns.get(url);
    const refreshToken = held?.tokens.refresh_token;
    if (!held || !refreshToken) throw new SignInNeeded(held !== undefined, await refusal.text());
    const { issuer, metadata, client: clientInformation, resource } = held;
    const fetchFn = signInFetch(this.system, url);
    const tokens = await refreshAuthorization(issuer, { metadata, clientInformation, refreshToken, resource, fetchFn })
      // An issuer that is out of reach is no reason to sign out.
      .catch((error: Error) =>
        error instanceof OAuthError && ENDED_FOR_GOOD.includes(error.code) ? undefined : Promise.reject(error),
      );
    // Unless the user has signed out or in meanwhile.
    if (this.signIns.get(url)?.tokens.refresh_token === refreshToken)
      this.signIns.set(url, tokens && { ...held, tokens: { scope: held.tokens.scope, ...tokens } });
    if (!this.signIns.get(url)) throw new SignInNeeded(true);
  }
}
