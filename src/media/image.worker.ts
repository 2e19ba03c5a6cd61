import { expose } from 'comlink';
import { imageMeta } from 'image-meta';
import type { FileContent, Media, ImageType } from './media';

declare const FileReaderSync: new () => { readAsDataURL(blob: Blob): string };

/** The API's limit on a side once a request holds many images, which any long chat can reach. */
const MAX_SIDE = 2000;
/** 5 MB as base64: the lowest limit among the API's hosts. A JPEG of `MAX_SIDE` squared stays below it. */
const MAX_BYTES = 3_750_000;

const ACCEPTED: Record<string, ImageType> = {
  jpg: 'image/jpeg',
  png: 'image/png',
  gif: 'image/gif',
  webp: 'image/webp',
};

async function fitImage(content: FileContent): ReturnType<Media['fitImage']> {
  const bytes = typeof content === 'string' ? Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0)) : content;
  const original = new Blob([new Uint8Array(bytes)]);
  // Always decoded: a damaged image in the history would make the API refuse every later request.
  const image = await createImageBitmap(original).catch((cause: unknown) => {
    throw new Error('The file is damaged or is not an image in JPEG, PNG, GIF, WebP, AVIF or BMP format.', { cause });
  });
  try {
    const type = ACCEPTED[imageMeta(bytes).type ?? ''];
    const fits = Math.max(image.width, image.height) <= MAX_SIDE && original.size <= MAX_BYTES;
    if (type && fits) return encoded(original, type);

    const lossless = type === 'image/jpeg' ? null : await redraw(image, 'image/png');
    if (lossless && lossless.size <= MAX_BYTES) return encoded(lossless, 'image/png');
    return encoded(await redraw(image, 'image/jpeg'), 'image/jpeg');
  } finally {
    image.close();
  }
}

function redraw(image: ImageBitmap, type: ImageType): Promise<Blob> {
  const scale = Math.min(1, MAX_SIDE / Math.max(image.width, image.height));
  const side = (pixels: number): number => Math.max(1, Math.round(pixels * scale));
  const canvas = new OffscreenCanvas(side(image.width), side(image.height));
  const context = canvas.getContext('2d');
  if (!context) throw new Error('There is not enough memory to scale the image down.');
  if (type === 'image/jpeg') {
    // JPEG has no transparency, and dark lines would vanish on the default black.
    context.fillStyle = 'white';
    context.fillRect(0, 0, canvas.width, canvas.height);
  }
  context.imageSmoothingQuality = 'high';
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type, quality: 0.85 });
}

function encoded(blob: Blob, mediaType: ImageType): Awaited<ReturnType<Media['fitImage']>> {
  const address = new FileReaderSync().readAsDataURL(blob);
  return { mediaType, base64: address.slice(address.indexOf(',') + 1) };
}

expose({ fitImage });
