/** What the Dataview and Tasks queries of a note name. They stand in code blocks, so nothing rewrites them. */
import { asObsidianSpells } from '../paths';
import { linksIn } from './link-syntax';

export interface QueryPaths {
  links: string[];
  /** From the vault's root. A note's may lack its `.md`. */
  paths: string[];
  /** Text that a path must hold, in any case. */
  parts: string[];
}

const BLOCK = /^[ \t>]*(`{3,}|~{3,})[ \t]*(dataview|dataviewjs|tasks)\b([^]*?)^[ \t>]*\1/gm;
/** Sources joined by `and`, `or` and `-`, after `FROM` or in a script's `pages()`. */
const SOURCES = /(?:\bfrom\s|\.pages\(\s*['`])(?:[\s>()!-]|and\b|or\b|outgoing|#[^\s"]+|\[\[.*?\]\]|"[^"\n]*")+/gi;
const PATH = /(?:\bfile\.(?:folder|path)\s*!?=+|\bdv\.(?:page|view)\()\s*(["'])(.+?)\1/g;
const DATAVIEW_PART = /\(\s*file\.(?:folder|path|name)\s*,\s*"(.+?)"/g;
const TASKS_PART = /(\()?\b(?:path|folder|root|filename) (?:includes|does not include) (.+)/gi;
/** Between the bracketed filters of one line. */
const TASKS_OPERATOR = /(?<=\))\s*(?:AND|OR|XOR)\b/;

export function pathsInQueries(text: string): QueryPaths {
  const blocks = [...text.matchAll(BLOCK)];
  const bodies = (isTasks: boolean): string =>
    blocks.flatMap(([, , language, body]) => ((language === 'tasks') === isTasks ? body : [])).join('\n');
  const dataview = bodies(false);
  const filters = bodies(true)
    .split(TASKS_OPERATOR)
    .flatMap((each) => [...each.matchAll(TASKS_PART)]);
  return {
    links: linksIn(dataview).map(({ target }) => target),
    paths: [
      ...(dataview.match(SOURCES) ?? []).flatMap((sources) => sources.split('"').filter((_, at) => at % 2)),
      ...[...dataview.matchAll(PATH)].map(([, , path = '']) => path),
    ].map((path) => asObsidianSpells(path.replace(/\/$/, ''))),
    parts: [
      ...[...dataview.matchAll(DATAVIEW_PART)].map(([, part = '']) => part),
      ...filters.map(([, bracket, part = '']) => (bracket ? part.trim().replace(/\)+$/, '') : part).trim()),
    ].map(asObsidianSpells),
  };
}
