import { loadPrism } from 'obsidian';
import type { ComponentChildren } from 'preact';

type Token = string | Token[] | { type: string; alias?: string | string[]; content: Token };

interface Prism {
  languages: Record<string, unknown>;
  tokenize(code: string, grammar: object): Token[];
}

/** In characters. Prism cannot pause, and some of its grammars are slow on long text. */
const MAX_COLOURED = 10_000;

function draw(token: Token): ComponentChildren {
  if (typeof token === 'string') return token;
  if (Array.isArray(token)) return token.map(draw);
  return <span data-token={[token.type, token.alias ?? []].flat().join(' ')}>{draw(token.content)}</span>;
}

/** Takes only tokens from Obsidian's Prism, never HTML. Undefined where the code stays plain. */
export async function colourCode(code: string, language: string): Promise<ComponentChildren> {
  if (code === '' || language === '' || code.length > MAX_COLOURED) return undefined;
  const prism = (await loadPrism()) as Prism;
  const grammar = prism.languages[language.toLowerCase()];
  return typeof grammar === 'object' && grammar ? draw(prism.tokenize(code, grammar)) : undefined;
}
