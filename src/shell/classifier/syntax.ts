/** The only file that imports the parser library. */
import { forEachChild, parse, type ParsedScript, type SyntaxNode } from 'unbash';

export type {
  ArithmeticExpression,
  Assignment,
  Command,
  ParameterExpansionPart,
  ParsedScript,
  Redirection,
  Statement,
  SyntaxNode,
  TestExpression,
  Word as WordNode,
  WordPart,
} from 'unbash';

const DELIMITER = /^(\\?[\p{L}\p{N}_.-]+|'[^'\n]+'|"[^"\n$`\\]+")$/u;

/** The parser recovers from errors, and passes over a few in silence. Either way, part of the text may be unread. */
function errorIn(node: SyntaxNode, source: string): string | undefined {
  if (node.type === 'Script' && node.errors?.[0]) return node.errors[0].message;
  if (node.type === 'HereDoc' && !DELIMITER.test(node.delimiter?.text ?? ''))
    return 'an unusual here-document delimiter';
  if (node.type === 'Command' && node.name && /^([ \t]|\\\n)*\(/.test(source.slice(node.name.end)))
    return 'unexpected (';
  if (node.type === 'Word' && !node.parts && /(?<!\\)\$\[/.test(node.text)) return 'unclosed $[';
  let error: string | undefined;
  forEachChild(node, (child) => void (error ??= errorIn(child, (node.type === 'Script' && node.source) || source)));
  return error;
}

export function parseBash(source: string): { script: ParsedScript; error?: string } {
  const script = parse(source);
  return { script, error: errorIn(script, source) };
}
