import type { JSX } from 'preact';
import { mcpMaterialText } from '../../i18n/mcp';
import { dataUrl } from '../../model/message';
import type { Content, FetchedOutput } from '../../tools/tool';
import { withoutWrapper } from '../../web/untrusted-text';
import { useLoaded } from '../base/hooks';
import { LongText } from '../base/Paged';
import { Remark } from '../base/Remark';
import { Chip } from './Chip';

/** Text to or from an MCP server, less what is only for the model, with its JSON set as a list. */
export function ServerText({ text, exact }: { text: string; exact?: boolean }): JSX.Element {
  const shown = useLoaded(async () => (await import('./outline')).outlined(withoutWrapper(text)), [text]);
  return <LongText text={shown ?? ''} exact={exact} />;
}

function Part({ part }: { part: Content }): JSX.Element | null {
  if (part.type === 'image')
    return <img class="csl-chip-image" src={dataUrl(part.mediaType, part.base64)} alt={mcpMaterialText.image()} />;
  if (part.text.startsWith('<app_note>')) return null;
  return (
    <div class="csl-output">
      <ServerText text={part.text.replace(/^<command>\n([^]*)\n<\/command>$/, '$1')} />
    </div>
  );
}

export function ServerOutput({ content }: { content: Content[] }): JSX.Element {
  return (
    <>
      {content.map((part, index) => (
        <Part key={index} part={part} />
      ))}
    </>
  );
}

/** A prompt or a resource, as the model got it. */
export function FetchedChip({
  output: { fetched, content, failed, remark = '' },
}: {
  output: FetchedOutput;
}): JSX.Element {
  if (failed)
    return <Remark tone="warning">{mcpMaterialText.notLoaded({ name: fetched.name, detail: remark })}</Remark>;
  return (
    <>
      <Chip icon="plug" label={mcpMaterialText[fetched.kind](fetched)} summary={fetched.name}>
        {() => <ServerOutput content={content} />}
      </Chip>
      {remark && <Remark tone="warning">{remark}</Remark>}
    </>
  );
}
