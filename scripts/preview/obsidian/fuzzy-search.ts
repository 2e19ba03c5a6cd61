import type { SearchMatches, SearchResult } from 'obsidian';

/** Finds the query's characters in order. Scores are negative, and nearer zero for fewer, earlier runs. */
export function prepareFuzzySearch(query: string): (text: string) => SearchResult | null {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const match = (text: string, parts: string[]): SearchResult | null => {
    const matches: SearchMatches = [];
    for (const part of parts) {
      const last = matches.at(-1);
      const at = text.indexOf(part, last?.[1]);
      if (at < 0) return null;
      if (last?.[1] === at) last[1] += part.length;
      else matches.push([at, at + part.length]);
    }
    return { matches, score: matches[0] ? 1 - matches.length - matches[0][0] / 1000 - text.length / 10_000 : 0 };
  };
  const characters = [...words.join('')];
  return (text) => match(text.toLowerCase(), words) ?? match(text.toLowerCase(), characters);
}

export function sortSearchResults(results: { match: SearchResult }[]): void {
  results.sort((a, b) => b.match.score - a.match.score);
}

function renderMatches(
  el: HTMLElement | DocumentFragment,
  text: string,
  matches: SearchMatches | null,
  offset = 0,
): void {
  let done = 0;
  for (const match of matches ?? []) {
    const [from, to] = [Math.max(done, match[0] + offset), Math.min(text.length, match[1] + offset)];
    if (to <= from) continue;
    el.append(text.slice(done, from), createSpan({ cls: 'suggestion-highlight', text: text.slice(from, to) }));
    done = to;
  }
  el.append(text.slice(done));
}

export function renderResults(el: HTMLElement, text: string, result: SearchResult, offset = 0): void {
  renderMatches(el, text, result.matches, offset);
}
