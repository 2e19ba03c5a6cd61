import type { McpConfig } from './servers';
import type { SignIn } from './sign-ins';

/** Anything shorter would be found in ordinary words. */
const MIN_LENGTH = 8;

export const isSecretName = (name: string): boolean => /key|token|secret|pass|authorization/i.test(name);

export const tokensOf = (signIn: SignIn | undefined): (string | undefined)[] => [
  signIn?.tokens.access_token,
  signIn?.tokens.refresh_token,
  signIn?.client.client_secret,
];

/** The keys in an entry, each without a scheme such as `Bearer`. */
export const keysOf = (config: McpConfig): string[] =>
  Object.entries('url' in config ? config.headers : config.env).flatMap(([name, value]) =>
    isSecretName(name) ? value.replace(/^\w+ /, '') : [],
  );

/** A server may repeat a secret, and what it says is stored in the chat. */
export function withoutSecrets<Value>(value: Value, secrets: Iterable<string | undefined>): Value {
  const json = JSON.stringify(value);
  let hidden = json;
  for (const secret of secrets)
    if (secret && secret.length >= MIN_LENGTH) hidden = hidden.replaceAll(JSON.stringify(secret).slice(1, -1), '…');
  return hidden === json ? value : (JSON.parse(hidden) as Value);
}
