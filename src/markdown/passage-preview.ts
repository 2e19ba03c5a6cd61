import { headingOf } from './blocks';
import { plainExcerpt } from './partial-links';
import { withoutBlockId } from './tasks';
import { titleOf } from '../paths';

const MAX_LENGTH = 400;
/** A table's rule, or a bar at either end of its row. */
const TABLE_FRAME = /^\|[-:| ]+$|^\| *| *\|$/gm;
/** With the kind of a callout. */
const QUOTE_MARKS = /^(?:> ?)+(?:\[![^\]\n]*\][+-]? *)?/gm;
const BULLET = /^[ \t]*[-*+] (?:\[(.)\] )?/gm;
const PROPERTY_LINE = /^[^\s:]+:(?: |$)|^ +- /;

/** Many notes hold nothing but properties, which as YAML would fill the few lines with their first. */
function withPropertiesInline(text: string): string {
  if (!/^[^\s:]+:/.test(text) || !text.split('\n').every((line) => PROPERTY_LINE.test(line))) return text;
  return text
    .replace(/: *\n +- /g, ': ')
    .replace(/\n +- /g, ', ')
    .replace(/"(\[\[.*?\]\])"/g, '$1')
    .split('\n')
    .filter((line) => !/^[^:]+: *$/.test(line))
    .join(' · ');
}

const signFor = (box?: string): string => (box === undefined ? '•' : box === ' ' ? '☐' : '☑');

/** The start of a passage for a list of results, to be shown with its line breaks under the note's title. */
export const passagePreview = ({ path, text }: { path: string; text: string }): string =>
  plainExcerpt(
    withPropertiesInline(text)
      .slice(0, MAX_LENGTH)
      .replace(/^.+\n/, (line) => (headingOf(line.trimEnd())?.text === titleOf(path) ? '' : line))
      .replace(/.+/g, withoutBlockId)
      .replace(QUOTE_MARKS, '')
      .replace(TABLE_FRAME, '')
      .replace(BULLET, (_, box?: string) => `${signFor(box)} `),
  );
