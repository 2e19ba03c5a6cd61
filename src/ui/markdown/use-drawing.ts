import { useEffect, useState } from 'preact/hooks';
import { createQueue } from '../../platform/queue';
import { yieldToUi } from '../../platform/yield-to-ui';

/** One drawing at a time, so that a reply with hundreds does not hold up the page. */
const enqueue = createQueue();

/** What `draw` makes of `source`. Undefined until then and if it fails, so that the source shows instead. */
export function useDrawing<T>(source: string, draw: (source: string) => Promise<T | undefined>): T | undefined {
  const [drawn, setDrawn] = useState<{ source: string; drawing: T | undefined }>();
  useEffect(() => {
    let wanted = true;
    void enqueue(async () => {
      await yieldToUi();
      if (wanted) setDrawn({ source, drawing: await draw(source).catch(() => undefined) });
    });
    return () => void (wanted = false);
  }, [source, draw]);
  return drawn?.source === source ? drawn.drawing : undefined;
}
