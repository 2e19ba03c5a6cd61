import * as z from 'zod/mini';
import { eachYielding } from '../platform/yield-to-ui';
import { described, optionalText } from '../tools/define';
import type { NoteFilter } from '../vault/note-filter';
import type { Vault } from '../vault/vault';

const where = z.record(
  z.string(),
  z.union([z.string(), z.number(), z.boolean(), z.null()], 'Give one value. For any other condition, use query.'),
);

/** Spread into a tool's input, which can then be passed to `compileFilter` as it is. */
export const filterFields = {
  folder: optionalText('Only files under this folder, at any depth.'),
  glob: optionalText(
    'Only paths that match, such as "Daily/2026-03-*" or "*.{png,jpg}". Without a "/" it matches names.',
  ),
  tag: optionalText('Only notes with this tag or one nested under it.'),
  where: z.optional(
    described(
      where,
      'Only notes whose properties have these values, such as {"status": "draft"}. A list matches if it holds the ' +
        'value. "*" matches any value, and null a missing or empty one.',
    ),
  ),
  date_from: optionalText('Only notes dated on or after this: YYYY-MM-DD, YYYY-MM or YYYY.'),
  date_to: optionalText('Only notes dated on or before this. "2026-03" includes all of March.'),
  date_field: optionalText(
    'Which date the range applies to. "created" (the default) is the created or date property, else a date in the ' +
      'name, else the file\'s creation. "modified" is the modified or updated property, else the last save. ' +
      'Anything else names a property.',
  ),
};

/** The same fields for a tool that leaves describing them to another. */
export const bareFilterFields = {
  tag: z.optional(z.string()),
  where: z.optional(where),
  date_from: z.optional(z.string()),
  date_to: z.optional(z.string()),
  date_field: z.optional(z.string()),
};

/** Only the vault's own format tells that `Journal/2026/03/05.md` or `05.03.2026.md` stands for a day. */
export async function daysOf(vault: Pick<Vault, 'conventions' | 'files'>): Promise<Map<string, string>> {
  const [{ daily }, files] = await Promise.all([vault.conventions(), vault.files()]);
  const days = new Map<string, string>();
  await eachYielding(files, ({ path }) => {
    const day = daily.dayOf(path);
    if (day) days.set(path, day);
  });
  return days;
}

export const withDays = async (vault: Pick<Vault, 'conventions' | 'files'>, filter: NoteFilter): Promise<NoteFilter> =>
  (filter.date_from || filter.date_to) && !filter.days ? { ...filter, days: await daysOf(vault) } : filter;
