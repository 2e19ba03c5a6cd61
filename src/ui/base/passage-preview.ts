import { plainExcerpt } from '../../markdown/partial-links';
import { withoutBlockId } from '../../markdown/tasks';

const MAX_LENGTH = 400;
/** A table's rule, or a bar at either end of its row. */
const TABLE_FRAME = /^\|[-:| ]+$|^\| *| *\|$/gm;
const BULLET = /^[ \t]*[-*+] (?:\[(.)\] )?/gm;

const signFor = (box?: string): string => (box === undefined ? '•' : box === ' ' ? '☐' : '☑');

/** The start of a passage for a list of results, to be shown with its line breaks. */
export const passagePreview = (markdown: string): string =>
  plainExcerpt(
    markdown
      .slice(0, MAX_LENGTH)
      .replace(/.+/g, withoutBlockId)
      .replace(TABLE_FRAME, '')
      .replace(BULLET, (_, box?: string) => `${signFor(box)} `),
  );
