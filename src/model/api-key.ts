import type { Connection } from './model';

export const CLAUDE_API = 'https://api.anthropic.com';

/** The key is not Anthropic's, and the user has yet to enter its gateway's address. */
export const awaitsAddress = ({ apiKey, baseUrl }: Connection): boolean =>
  !baseUrl && apiKey !== null && !apiKey.startsWith('sk-ant-');
