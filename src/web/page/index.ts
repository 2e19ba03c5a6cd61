import type { Remote } from 'comlink';
import source from 'worker:./worker';
import type { TextResponse } from '../../media/media';
import { runInWorker } from '../../platform/worker';
import type { PageText } from '../pages';
import type { StyleSheets } from '../style-sheets';
import type { PageReader } from './worker';

/** A page as the Markdown of its main content, and other text as it is. */
export const readableText = (response: TextResponse, sheets: StyleSheets, signal: AbortSignal): Promise<PageText> =>
  runInWorker(
    source,
    async (reader: Remote<PageReader>) => {
      const { css, base } = await reader.open(response);
      const page = await reader.read(await Promise.all(css.map((sheet) => sheets.inline(sheet, base))));
      return { ...page, lacksStyles: sheets.lacksSome };
    },
    signal,
  );
