import type { Call, Programs } from '../call';
import { each, program } from '../flags';
import { DIGITS, isLiteral } from '../text';

const TOKEN = /[ \t]+|\\\n|#.*|"(\\.|[^"\\\n])*"|[A-Za-z_]\w*|[\d\ufdd3][\w.\ufdd3]*|\|\||&&|>>|[<>]=|\+\+|--|[^"]/uy;
const REGEX = /\/(\\.|[^/\\\n])*\//y;
/** An unclosed bracket: some awks read on past a slash inside one, and some do not. */
const OPEN_BRACKET = /\[\^?\]?(\[:\w+:\]|[^\]])*$/;
const KEYWORD = /^(print|printf|return|in|else|do|case|exit)$/;
/** After these, awks disagree on whether a slash divides or starts a pattern. */
const AMBIGUOUS = /^(\+\+|--|length|getline|\$)$/;
/** They run programs, load code, or change which files are read; gawk takes some file names for hosts. */
const UNSAFE = /^(system|extension|ARGV|SYMTAB|@|\|)$/;

/** Splits a program into tokens, skipping strings and patterns. Null if awk versions could disagree. */
function tokensOf(source: string): string[] | null {
  const tokens: string[] = [];
  const openers: string[] = [];
  let closed = '';
  for (let at = 0; at < source.length;) {
    const last = tokens.at(-1) ?? '';
    const isSlash = source[at] === '/';
    if (isSlash && (AMBIGUOUS.test(last) || (last === ')' && /^(if|while|for)$/.test(closed)))) return null;
    const divides = /^([\w"\ufdd3)\]]|\/.)/.test(last) && !KEYWORD.test(last);
    const pattern = isSlash && !divides ? REGEX : TOKEN;
    pattern.lastIndex = at;
    const token = pattern.exec(source)?.[0];
    if (
      !token ||
      (pattern === REGEX && OPEN_BRACKET.test(token.replace(/\\./g, '').replace(/\[\^?\]?(\[:\w+:\]|[^\]])*\]/g, '')))
    )
      return null;
    // To awk, `1e1system` is a number and then a name.
    if (/^[\d\ufdd3]/.test(token) && !/^[\d.\ufdd3]+(e\d*)?$/i.test(token)) return null;
    at += token.length;
    if (token === '(') openers.push(last);
    if (token === ')') closed = openers.pop() ?? '';
    if (!/^([ \t#]|\\\n)/.test(token)) tokens.push(token);
  }
  return tokens;
}

function readProgram(call: Call, tokens: string[]): boolean {
  let depth = 0;
  /** The depth of brackets at which the current `print` began. Only there is `>` a redirection. */
  let printing: number | null = null;
  let getting = false;
  return tokens.every((token, at) => {
    depth += Number(token === '(' || token === '[') - Number(token === ')' || token === ']');
    const continues = token === '\n' && /^(,|&&|\|\||\?|:|\n)$/.test(tokens[at - 1] ?? '');
    if (/^[;}\n]$/.test(token) && !continues) [printing, getting] = [null, false];
    if (token === 'print' || token === 'printf') printing = depth;
    getting ||= token === 'getline';
    const writes = (token === '>' && printing === depth) || token === '>>';
    if (!writes && !(token === '<' && getting)) return !UNSAFE.test(token);
    const path = /^"([^\\]*)"$/.exec(tokens[at + 1] ?? '')?.[1];
    if (path === undefined || path.startsWith('/inet') || !/^[;}\n)]$/.test(tokens[at + 2] ?? ';')) return false;
    call.touch(writes ? 'write' : 'read', path);
    return true;
  });
}

const awk = program('ordered -Fv= --field-separator= --assign= --posix --csv', (call, args) => {
  const source = args.operands[0]?.text ?? '';
  const tokens = isLiteral(source.replaceAll(DIGITS, '')) ? tokensOf(source) : null;
  if (!tokens || !readProgram(call, tokens)) call.unknown('has a script that may run a program or write anywhere');
  const files = args.files(1).filter(({ text }) => !/^[A-Za-z_]\w*=/.test(text));
  if (files.some(({ text }) => text.startsWith('/inet'))) call.contact();
  call.touch('read', files);
});

export const awks: Programs = each('awk gawk mawk nawk', awk);
