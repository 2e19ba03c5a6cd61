import { BaseAnthropic, type ClientOptions } from '@anthropic-ai/sdk/client';
import { Models } from '@anthropic-ai/sdk/resources/models';
import type { Http } from '../../network/http';
import { fetchOver } from '../../network/fetch';
import { checkedAddress, checkedKey, connectionFailure } from '../failures';
import { type Endpoint, ModelError } from '../model';
import { PROVIDERS } from '../providers';
import { LenientMessages } from './lenient-messages';

/** The longest that a timer can wait. It is `http` that gives up on a silent server. */
const NO_TIMEOUT = 2 ** 31 - 1;

/** An SDK client that takes nothing from the environment or from profile files: notes go only where the user said. */
export class Client extends BaseAnthropic {
  // The full client would bring every other endpoint into main.js, at 350 KB.
  readonly beta = { messages: new LenientMessages(this) };
  readonly models = new Models(this);

  constructor(http: Http, endpoint: Endpoint) {
    const apiKey = checkedKey(endpoint.apiKey);
    if (!apiKey && !endpoint.baseUrl) throw new ModelError('bad-key', 'No API key is set.', false);
    super({
      apiKey,
      authToken: null,
      webhookKey: null,
      baseURL: addressOf(endpoint),
      fetch: fetchOver(http, connectionFailure),
      // The loop retries, where the user can see it.
      maxRetries: 0,
      timeout: NO_TIMEOUT,
      streamIdleTimeout: NO_TIMEOUT,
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

/** Servers often give their address with `/v1`, which the SDK adds again. */
const addressOf = ({ baseUrl }: Endpoint): string =>
  checkedAddress(baseUrl?.trim() || PROVIDERS.anthropic.address).replace(/(\/v1(\/messages)?)?\/*$/, '');
