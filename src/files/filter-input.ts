import * as z from 'zod/mini';
import { described } from '../tools/define';

const text = (description: string): z.ZodMiniOptional<z.ZodMiniString<string>> =>
  z.optional(described(z.string(), description));

/** Spread into a tool's input, which can then be passed to `compileFilter` as it is. */
export const filterFields = {
  folder: text('Only files under this folder, at any depth.'),
  glob: text('Only paths that match, such as "Daily/2026-03-*" or "*.{png,jpg}". Without a "/" it matches names.'),
  tag: text('Only notes with this tag or one nested under it.'),
  where: z.optional(
    described(
      z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])),
      'Only notes whose properties have these values, such as {"status": "draft"}. A list matches if it holds the ' +
        'value. "*" matches any value, and null a missing or empty one.',
    ),
  ),
  date_from: text('Only notes dated on or after this: YYYY-MM-DD, YYYY-MM or YYYY.'),
  date_to: text('Only notes dated on or before this. "2026-03" includes all of March.'),
  date_field: text(
    'Which date the range applies to. "created" (the default) is the created or date property, else a date in the ' +
      'name, else the file\'s creation. "modified" is the modified or updated property, else the last save. ' +
      'Anything else names a property.',
  ),
};
