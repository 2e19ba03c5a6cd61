import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { callsOf } from '../../chat/items';
import type { TurnView } from '../../chat/view';
import { threadText } from '../../i18n/thread';
import { dataUrl } from '../../model/message';
import { usePane } from '../pane/pane-context';

/** The last picture of the whole screen, which is the one that the model aims by. */
function lastScreenshot(turns: readonly TurnView[]): string | undefined {
  const image = turns
    .flatMap(({ items }) => items.flatMap(callsOf))
    .flatMap(({ toolset, name, output }) => (toolset === 'computer' && name !== 'zoom' && output?.content) || [])
    .findLast((part) => part.type === 'image');
  return image && dataUrl(image.mediaType, image.base64);
}

/** Where the pointer will go, marked on the last screenshot. */
export function ScreenPoints({ points }: { points: { x: number; y: number }[] }): JSX.Element | null {
  const { chat } = usePane();
  const [source] = useState(() => lastScreenshot(chat.view().turns));
  const [picture, setPicture] = useState<HTMLImageElement>();
  if (!source || points.length === 0) return null;
  return (
    <div class="csl-screen-points">
      <img src={source} alt={threadText.screenPoints()} onLoad={({ currentTarget }) => setPicture(currentTarget)} />
      {picture &&
        points.map(({ x, y }) => (
          <span
            style={{ left: `${(100 * x) / picture.naturalWidth}%`, top: `${(100 * y) / picture.naturalHeight}%` }}
          />
        ))}
    </div>
  );
}
