import type {
  AuthorizationServerMetadata,
  OAuthClientInformationMixed,
  OAuthTokens,
} from '@modelcontextprotocol/client';
import { isRecord } from '../platform/is-record';
import { parseJson } from '../text/json';

const SECRET = 'consilience-mcp-sign-ins';

export interface Secrets {
  getSecret(id: string): string | null;
  setSecret(id: string, secret: string): void;
}

/** The tokens, with who issued them: they are renewed and revoked there, whatever the server says later. */
export interface SignIn {
  tokens: OAuthTokens;
  client: OAuthClientInformationMixed;
  issuer: string;
  metadata?: AuthorizationServerMetadata;
  resource?: string;
}

/** By the server's whole address, so that a token goes to no other. Read afresh, as another window may renew one. */
export class SignIns {
  constructor(private readonly secrets: Secrets) {}

  all(): Record<string, SignIn> {
    const stored = parseJson(this.secrets.getSecret(SECRET) ?? '');
    return isRecord(stored) ? (stored as Record<string, SignIn>) : {};
  }

  get(url: string): SignIn | undefined {
    return this.all()[url];
  }

  set(url: string, signIn: SignIn | undefined): void {
    this.secrets.setSecret(SECRET, JSON.stringify({ ...this.all(), [url]: signIn }));
  }
}
