import type { Program } from '../call';
import { lastName } from '../text';
import { archives } from './archives';
import { awks } from './awk';
import { builtins } from './builtins';
import { converters } from './converters';
import { finders } from './find';
import { git } from './git';
import { network } from './network';
import { readers } from './readers';
import { sed } from './sed';
import { wrappers } from './wrappers';
import { writers } from './writers';

const installed = new Map(
  Object.entries({
    ...readers,
    ...writers,
    ...wrappers,
    ...finders,
    ...awks,
    ...archives,
    ...converters,
    ...network,
    sed,
    gsed: sed,
    git,
  }),
);
const inShell = new Map(Object.entries(builtins));

const SYSTEM_PROGRAM = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/[^/]+$/;

const unlisted: Program = (call) => call.unknown('is not a program whose effects are known');

export function programNamed(name: string): Program {
  if (!name.includes('/')) return inShell.get(name) ?? installed.get(name) ?? unlisted;
  const last = lastName(name);
  const known = /^(echo|printf|pwd|test|true|false)$/.test(last) ? inShell.get(last) : installed.get(last);
  if (known && SYSTEM_PROGRAM.test(name)) return known;
  // A program is not trusted for its file name alone, but `./rm` still gets the warning of `rm`.
  return (call) => {
    unlisted(call);
    known?.(call);
  };
}
