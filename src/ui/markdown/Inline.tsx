import { type ComponentChildren, h, type VNode } from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import { replies } from '../../i18n/replies';
import { splitLink } from '../../markdown/link-syntax';
import { tryOr } from '../../platform/errors';
import { UnsourcedMark } from '../claims/UnsourcedMark';
import { CITATION_MARK, withoutMarks } from './citation-marks';
import { Footnote } from './Footnote';
import { Formula } from './Formula';
import { EntityLink, FileLink, TargetLink } from './links';
import { attribute, type TokenTree, parseInline } from './parser';
import { findFiles, findMentions, labelOf, type Mention } from './references';
import { ReplyContext } from './reply-context';
import { CitationPill, WebLink } from './web-links';

/** The text of one paragraph, heading or cell. It is parsed again only when it changes. */
export function Inline({ source }: { source: string }): VNode {
  return useMemo(() => {
    const runs = /^(\$\$|\\\[)/.test(source) ? [] : (source.match(RUN) ?? []);
    if (runs.length < 2) return <>{drawAll(parseInline(source))}</>;
    return (
      <>
        {runs.map((run) => (
          <span class="csl-run">
            <Inline source={run} />
          </span>
        ))}
      </>
    );
  }, [source]);
}

/** A paragraph of very many lines is cut into boxes, so that only the last is parsed and laid out as it grows. */
const RUN = /[^\n]+(?:\n[^\n]+){0,29}/g;

const SCHEME = /^\s*[a-z][a-z\d+.-]*:/i;
/** Cheap to test, and true of any text that holds an address, a file's name or a tag. */
const MAY_MENTION = /\.[A-Za-z\d]|#\S|:\/\//;

/** What may not end a line, and what may not begin one. */
const OPENING = /[\p{Ps}\p{Pi}]{1,4}$/u;
const CLOSING = /^[\p{Pe}\p{Pf}.,;:!?、。，．：；！？]+/u;

/** A line can break on either side of a pill whatever stands there, so each is bound to its punctuation. */
function drawAll(branches: TokenTree[]): ComponentChildren[] {
  const beside = (link: number, side: -1 | 1): string => {
    const next = branches[link + side]?.token;
    if (branches[link]?.token.type !== 'wikilink' || next?.type !== 'text') return '';
    return (side < 0 ? OPENING : CLOSING).exec(next.content)?.[0] ?? '';
  };
  return branches.map((branch, at) => {
    const { type, content } = branch.token;
    if (type === 'text')
      return drawText(content.slice(beside(at - 1, 1).length, content.length - beside(at + 1, -1).length));
    const [opening, closing] = [beside(at, -1), beside(at, 1)];
    if (!opening && !closing) return draw(branch, false);
    return (
      <span class="csl-unbroken">
        {opening}
        {draw(branch, false)}
        {closing}
      </span>
    );
  });
}

function draw({ token, children }: TokenTree, inLink: boolean): ComponentChildren {
  const content = withoutMarks(token.content);
  switch (token.type) {
    case 'text':
      return inLink ? content : drawText(token.content);
    case 'softbreak':
    case 'hardbreak':
      return <br />;
    case 'code_inline':
      return inLink || !MAY_MENTION.test(content) ? <code>{content}</code> : <Code text={content} />;
    case 'formula':
      return <Formula source={content} />;
    case 'footnote':
      return inLink ? `[${content}]` : <Footnote name={content} />;
    case 'footnote_label':
      return <Footnote name={content} isLabel />;
    case 'wikilink': {
      const { target, alias: label } = splitLink(content);
      return inLink ? (label ?? target) : <TargetLink spellings={[target]} label={label?.trim() || undefined} />;
    }
    case 'link_open': {
      const label = children.map((child) => draw(child, true));
      return drawLink(attribute(token, 'href') ?? '', label.length > 0 ? label : undefined);
    }
    case 'image':
      return inLink ? content || replies.image() : drawImage(attribute(token, 'src') ?? '', content);
    default:
      // Emphasis, strong, strikethrough and highlight: the tag is the parser's own, never the text's.
      return token.nesting === 1
        ? h(
            token.tag,
            null,
            children.map((child) => draw(child, inLink)),
          )
        : content;
  }
}

function drawLink(address: string, label: ComponentChildren): VNode {
  if (SCHEME.test(address)) return <WebLink address={address}>{label ?? address}</WebLink>;
  return <TargetLink spellings={[decoded(address), address]} label={label} />;
}

/** Never an `<img>`: loading an address that the model composed would carry note text out. */
function drawImage(address: string, alt: string): VNode {
  if (!SCHEME.test(address)) return drawLink(address, alt || undefined);
  return (
    <WebLink address={address} title={replies.imageNotLoaded({ url: address })}>
      {alt ? `${replies.image()}: ${alt}` : replies.image()}
    </WebLink>
  );
}

function decoded(address: string): string {
  // A bare `%`, as in "100% done.md".
  return tryOr(address.replaceAll('%20', ' '), () => decodeURIComponent(address));
}

function drawText(text: string): ComponentChildren {
  return text.split(CITATION_MARK).map((part, index) => {
    if (index % 2 === 1)
      return part.startsWith('?') ? (
        <UnsourcedMark index={Number(part.slice(1))} />
      ) : (
        <CitationPill index={Number(part)} />
      );
    return MAY_MENTION.test(part) ? <Prose text={part} /> : part;
  });
}

function Prose({ text }: { text: string }): VNode {
  const { files } = useContext(ReplyContext);
  const mentions = findMentions(text, files());
  const parts = mentions.flatMap((mention, index) => [
    text.slice(mentions[index - 1]?.end, mention.start),
    drawMention(mention, text.slice(mention.start, mention.end)),
  ]);
  return <>{[...parts, text.slice(mentions.at(-1)?.end)]}</>;
}

function drawMention(mention: Mention, text: string): VNode {
  switch (mention.kind) {
    case 'address':
      return <WebLink address={text}>{text}</WebLink>;
    case 'tag':
      return <EntityLink entity={text}>{text}</EntityLink>;
    case 'file':
      return <FileLink reference={mention.reference}>{labelOf(mention.reference, mention.reference.name)}</FileLink>;
  }
}

/** Code is a link only when all of it is a file's name or path, or a tag. */
function Code({ text }: { text: string }): VNode {
  const { files } = useContext(ReplyContext);
  const [file] = findFiles(text, files());
  if (file?.start === 0 && file.end === text.length) return <code>{drawMention(file, text)}</code>;
  return <code>{/^#[^\s#]+$/.test(text) ? <EntityLink entity={text}>{text}</EntityLink> : text}</code>;
}
