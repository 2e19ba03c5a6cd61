import { BaseAnthropic, type ClientOptions } from '@anthropic-ai/sdk/client';
import { Messages } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { Models } from '@anthropic-ai/sdk/resources/models';
import type { Http } from '../../network/http';
import { fetchOver } from '../../network/fetch';
import { CLAUDE_API } from '../api-key';
import { connectionFailure } from '../failures';
import { type Connection, ModelError } from '../model';

/** An SDK client that takes nothing from the environment or from profile files: notes go only where the user said. */
export class Client extends BaseAnthropic {
  // The full client would bring every other endpoint into main.js, at 350 KB.
  readonly beta = { messages: new Messages(this) };
  readonly models = new Models(this);

  constructor(http: Http, connection: Connection, stallMs: number) {
    const apiKey = keyOf(connection);
    super({
      apiKey,
      authToken: null,
      webhookKey: null,
      baseURL: addressOf(connection),
      fetch: fetchOver(http, connectionFailure),
      // The loop retries, where the user can see it.
      maxRetries: 0,
      timeout: stallMs,
      streamIdleTimeout: stallMs,
      logLevel: 'off',
      openTelemetry: false,
      dangerouslyAllowBrowser: true,
    });
    // The SDK merges ANTHROPIC_CUSTOM_HEADERS into this option and has no switch for that. Null removes a header.
    (this as unknown as { _options: ClientOptions })._options.defaultHeaders = {
      'anthropic-dangerous-direct-browser-access': null,
      ...(apiKey === null && { authorization: null }),
    };
  }

  protected override _shouldResolveDefaultCredentials(): boolean {
    return false;
  }
}

function keyOf({ apiKey, baseUrl }: Connection): string | null {
  const key = apiKey?.trim() || null;
  if (!key && !baseUrl?.trim()) throw new ModelError('bad-key', 'No API key is set.', false);
  // Otherwise building the header fails, with an error that may quote the key.
  if (key && /[^ -~]/.test(key)) throw new ModelError('bad-key', 'The key holds a character that no key has.', false);
  return key;
}

/** Servers often give their address with `/v1`, which the SDK adds again. */
function addressOf({ baseUrl }: Connection): string {
  const address = baseUrl?.trim() || CLAUDE_API;
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new ModelError('bad-address', 'The base address must be a URL that starts with http:// or https://.', false);
  }
  return address.replace(/(\/v1(\/messages)?)?\/*$/, '');
}
