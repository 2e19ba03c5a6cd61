import { h, type VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { CALLOUT_HEADER, TASK_BOX } from '../../markdown/blocks';
import { Callout } from './Callout';
import { withoutMarks } from './citation-marks';
import { CodeBlock } from './CodeBlock';
import { Diagram } from './Diagram';
import { Inline } from './Inline';
import { ListItem } from './ListItem';
import { attribute, type TokenTree } from './parser';

type Lines = readonly string[];

export function drawBlock(branch: TokenTree, lines: Lines): VNode {
  const { token, children } = branch;
  switch (token.type) {
    case 'inline':
      return <Inline source={token.content} />;
    case 'fence':
    case 'code_block':
      if (isDiagram(token, lines)) return <Diagram code={withoutMarks(token.content)} />;
      return <CodeBlock code={token.content} info={token.info} whole={isClosed(token, lines)} />;
    case 'paragraph_open':
      return token.hidden ? <>{drawAll(children, lines)}</> : <p dir="auto">{drawAll(children, lines)}</p>;
    case 'ordered_list_open':
      return (
        <ol dir={directionOf(branch)} start={Number(attribute(token, 'start') ?? 1)}>
          {drawAll(children, lines)}
        </ol>
      );
    case 'list_item_open':
    case 'tr_open':
      return <Row branch={branch} lines={lines} />;
    case 'blockquote_open':
      return drawQuote(branch, lines);
    case 'table_open':
      return (
        <div class="csl-table">
          <table dir={directionOf(branch)}>{drawAll(children, lines)}</table>
        </div>
      );
    case 'th_open':
    case 'td_open': {
      const Cell = token.tag === 'th' ? 'th' : 'td';
      return <Cell data-align={attribute(token, 'style')?.split(':')[1]}>{drawAll(children, lines)}</Cell>;
    }
    default:
      // The tag is the parser's own, never the text's.
      return h(
        token.tag,
        { dir: /^(ul|h\d)$/.test(token.tag) ? directionOf(branch) : undefined },
        drawAll(children, lines),
      );
  }
}

const RIGHT_TO_LEFT = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;

function firstLetter({ token, children }: TokenTree): string | undefined {
  let letter = /\p{L}/u.exec(token.content.replace(TASK_BOX, ''))?.[0];
  for (const child of children) letter ??= firstLetter(child);
  return letter;
}

/** `dir="auto"` would not do: it passes over the paragraphs inside, which have a direction of their own. */
function directionOf(block: TokenTree): 'rtl' | 'ltr' | undefined {
  const letter = firstLetter(block);
  return letter === undefined ? undefined : RIGHT_TO_LEFT.test(letter) ? 'rtl' : 'ltr';
}

/** Only once its fence is closed, as half a diagram is not worth laying out. */
const isDiagram = (token: TokenTree['token'], lines: Lines): boolean =>
  token.info.trim() === 'mermaid' && isClosed(token, lines);

const isClosed = ({ map }: TokenTree['token'], lines: Lines): boolean =>
  /^[\s>]*(`{3,}|~{3,})\s*$/.test(lines[(map?.[1] ?? 0) - 1] ?? '');

const drawAll = (branches: TokenTree[], lines: Lines): VNode[] => branches.map((branch) => drawBlock(branch, lines));

/** A list item or table row, drawn again only when its lines change: one list can be the whole of a long reply. */
function Row({ branch, lines }: { branch: TokenTree; lines: Lines }): VNode {
  const source = lines.slice(...(branch.token.map ?? [])).join('\n');
  const tight = branch.children.some(({ token }) => token.hidden);
  return useMemo(
    () => (branch.token.tag === 'tr' ? <tr>{drawAll(branch.children, lines)}</tr> : drawItem(branch, lines)),
    [source, tight, branch.children.length, branch.children[0]?.token.tag],
  );
}

/** Matches the start of a block's first paragraph, and gives the block's children without what matched. */
function takeOpening(
  { children }: TokenTree,
  pattern: RegExp,
): { match: RegExpExecArray; rest: TokenTree[] } | undefined {
  const [paragraph, ...others] = children;
  const inline = paragraph?.token.type === 'paragraph_open' ? paragraph.children[0]?.token : undefined;
  const match = inline && pattern.exec(inline.content);
  if (!paragraph || !match) return undefined;
  const content = inline.content.slice(match[0].length);
  const shortened = { ...paragraph, children: [{ token: { ...inline, content }, children: [] }] };
  return { match, rest: content ? [shortened, ...others] : others };
}

function drawItem(item: TokenTree, lines: Lines): VNode {
  const task = takeOpening(item, TASK_BOX);
  return (
    <ListItem text={item.children[0]?.children[0]?.token.content ?? ''} done={task && task.match[1] !== ' '}>
      {drawAll(task?.rest ?? item.children, lines)}
    </ListItem>
  );
}

function drawQuote(quote: TokenTree, lines: Lines): VNode {
  const callout = takeOpening(quote, CALLOUT_HEADER);
  if (!callout) return <blockquote dir={directionOf(quote)}>{drawAll(quote.children, lines)}</blockquote>;
  const [, type = '', fold = '', title = ''] = callout.match;
  return (
    <Callout type={type.toLowerCase()} fold={fold} title={title}>
      {drawAll(callout.rest, lines)}
    </Callout>
  );
}
