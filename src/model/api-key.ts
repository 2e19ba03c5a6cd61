import type { Connection } from './model';

export const CLAUDE_API = 'https://api.anthropic.com';

/** A key that is not Anthropic's, with no address, was typed ahead of its gateway's address. */
export const awaitsAddress = ({ apiKey, baseUrl }: Connection): boolean =>
  !baseUrl && apiKey !== null && !apiKey.startsWith('sk-ant-');
