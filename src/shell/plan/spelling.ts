/** The file tools match names in any Unicode form, but a command uses the exact bytes and can create a look-alike. */
import { asObsidianSpells, isAbsolute, zoneKey } from '../../paths';
import { isSealed } from '../../vault/place';
import type { ShellStatus, ShellSystem } from '../shell';
import { isChange } from './places';
import type { CommandAnalysis } from './analyze';

/** An absolute path from the command's text, made relative to the vault if it lies there. */
export function writtenPath({ vaultRoot }: ShellStatus, path: string): string {
  const plain = path.replace(/\/\.?(?=\/|$)/g, '');
  return `${plain}/`.startsWith(`${vaultRoot}/`) ? plain.slice(vaultRoot.length + 1) : plain || '/';
}

/** The paths that it changes as it spells them, and as the disk does. */
function spellings({ touches, status }: CommandAnalysis): { asked: string; stored: string }[] {
  return touches.flatMap((touch) => {
    const { place, asked = place.path } = touch;
    return isChange(touch) && !isSealed(place)
      ? [{ asked: touch.asked ? writtenPath(status, asked) : asked, stored: place.path }]
      : [];
  });
}

const lookAlikesOf = (found: CommandAnalysis): ReturnType<typeof spellings> =>
  spellings(found).filter(({ asked, stored }) => asked !== stored && zoneKey(asked) === zoneKey(stored));

/** With escapes for the characters that cannot be told apart by eye. */
function quoteForBash(path: string): string {
  const escaped = path
    .replace(/['\\]/g, '\\$&')
    .replace(
      /[\u0300-\u036f\u3099\u309a\u1100-\u11ff\u00a0\u202f]/gu,
      (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
  return `$'${escaped}'`;
}

/** Throws if the command would miss a file that it seems to name, or put a look-alike beside it. */
export async function assertNoLookAlikes(shell: Pick<ShellSystem, 'exists'>, found: CommandAnalysis): Promise<void> {
  // A command that names both spellings is renaming the file.
  const exact = new Set(spellings(found).map(({ asked }) => asked));
  for (const { asked, stored } of lookAlikesOf(found)) {
    if (isAbsolute(stored) || exact.has(stored)) continue;
    const [written, kept] = [asked.split('/'), stored.split('/')];
    const depth = written.findIndex((name, at) => name !== kept[at]) + 1;
    const [twin = '', original = ''] = [written, kept].map((names) => names.slice(0, depth).join('/'));
    if (asObsidianSpells(twin) !== asObsidianSpells(original)) continue;
    if ((await shell.exists(twin)) || !(await shell.exists(original))) continue;
    const spelled =
      found.status.dialect === 'bash' ? `, or write its path from the vault's root as ${quoteForBash(stored)}` : '';
    throw new Error(
      `Nothing was run. ${twin} is stored under a name that looks the same but has other Unicode characters, so the ` +
        `command would miss it or make a look-alike beside it. Use edit, write, move or delete, which find it${spelled}`,
    );
  }
}
