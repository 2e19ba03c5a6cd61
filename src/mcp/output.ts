/** Turns what a server returned into what the model is given. */
import type { Media } from '../media/media';
import { isRecord } from '../platform/is-record';
import { textOf as decoded } from '../text/file-text';
import { parseJson } from '../text/json';
import type { Content, ToolOutput } from '../tools/tool';
import { wrapUntrusted } from '../web/untrusted-text';
import type { McpResult } from './servers';

export const MAX_CHARACTERS = 40_000;
const MAX_IMAGES = 5;

type Part = McpResult['content'][number];

function imageIn(part: Part): string | undefined {
  if (part.type === 'image') return part.data;
  return part.type === 'resource' && part.resource.mimeType?.startsWith('image/') ? part.resource.blob : undefined;
}

function textOf(part: Part): string {
  switch (part.type) {
    case 'text':
      return part.text;
    case 'resource_link':
      return `${part.name}: ${part.uri}`;
    case 'resource':
      return `${part.resource.uri}\n${part.resource.text ?? '[Binary content, which cannot be shown.]'}`;
    default:
      return `[Content of type ${part.mimeType}, which cannot be shown.]`;
  }
}

async function textInBlob(media: Media, blob: string, mimeType = ''): Promise<string | null> {
  if (mimeType !== 'application/pdf') return decoded(Uint8Array.from(atob(blob), (byte) => byte.charCodeAt(0)));
  return (await media.pdfText(blob)).pages.map((page) => `[page ${page.number}]\n${page.text ?? ''}`).join('\n');
}

/** Gives its text to each resource that came as the bytes of a text file or a PDF. */
export async function withBlobsRead(media: Media, result: McpResult): Promise<McpResult> {
  const read = async (part: Part): Promise<Part> => {
    if (part.type !== 'resource' || part.resource.blob === undefined || imageIn(part)) return part;
    const { uri, blob, mimeType } = part.resource;
    return {
      ...part,
      resource: { uri, text: (await textInBlob(media, blob, mimeType).catch(() => null)) ?? undefined },
    };
  };
  return { ...result, content: await Promise.all(result.content.map(read)) };
}

/** Servers are meant to repeat structured content as text, but many put only a summary there. */
function isRepeated(structured: unknown, content: Part[]): boolean {
  const fields = isRecord(structured) ? Object.values(structured) : [];
  const forms = [structured, ...(fields.length === 1 ? fields : [])];
  const texts = content.flatMap((part) => (part.type === 'text' ? part.text : []));
  const given = [content, ...texts, ...texts.map((text) => parseJson(text, text))];
  const repeated = new Set(given.map((each) => JSON.stringify(each)));
  return forms.some((form) => repeated.has(JSON.stringify(form)));
}

export async function outputOf(
  media: Media,
  { content, structuredContent, isError }: McpResult,
  hide = (text: string): string => text,
  note = '',
): Promise<ToolOutput> {
  const texts: string[] = [];
  const images: Content[] = [];
  for (const part of content) {
    const image = imageIn(part);
    if (image === undefined) texts.push(textOf(part));
    else if (images.length === MAX_IMAGES) texts.push(`[An image is left out: at most ${MAX_IMAGES} are shown.]`);
    else {
      try {
        images.push({ type: 'image', ...(await media.fitImage(image)) });
      } catch {
        texts.push('[An image that could not be read.]');
      }
    }
  }
  if (structuredContent !== undefined && !isRepeated(structuredContent, content))
    texts.push(JSON.stringify(structuredContent));
  const whole = hide(texts.join('\n\n')) || '[No text.]';
  const footer =
    whole.length > MAX_CHARACTERS
      ? `\n[Incomplete: the first ${MAX_CHARACTERS} of ${whole.length} characters. Ask for less at a time.]`
      : '';
  return {
    content: [{ type: 'text', text: wrapUntrusted(whole.slice(0, MAX_CHARACTERS)) + footer + note }, ...images],
    failed: isError,
  };
}
