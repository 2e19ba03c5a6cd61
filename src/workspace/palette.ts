import * as z from 'zod/mini';
import type { Change } from '../diff/changes';
import { locateAgain, maskIfSealed, refusedCall, shortList } from '../files/access';
import { asObsidianSpells, asVaultPath, foldPath, hasDotName } from '../paths';
import type { PaletteEffect } from '../permissions/effects';
import { runWatched, type WatchDeps } from '../planted/watch-call';
import { holdBackCopies } from '../privacy/held-back';
import { PrivateNames } from '../privacy/private-names';
import { privacyStamp } from '../privacy/stamp';
import { defineTool, described } from '../tools/define';
import { textOutput, type CallContext, type Prepared, type Tool } from '../tools/tool';
import type { Checkpoints } from '../undo/checkpoints';
import { isSealed, type Place } from '../vault/place';
import { wordsOf, type LateWrites } from './late-writes';
import { assertOpenable, type OpenDeps } from './open';
import type { PaletteCommand } from './workspace';

type PaletteDeps = OpenDeps & WatchDeps & { checkpoints: Pick<Checkpoints, 'notSavedAhead'>; lateWrites: LateWrites };

const MAX_LISTED = 40;
const HELD = " Files whose words it changed are closed to you until the user answers the pane's question about them.";

async function mayHoldCopies({ checkpoints }: PaletteDeps, changes: Change[]): Promise<Change[]> {
  const suspects: Change[] = [];
  for (const change of changes) {
    const isEdit = change.kind === 'modified' && !change.opaque;
    const { before, after } = (isEdit && (await checkpoints.versions([change.id], change.path))) || {};
    if (!before || !after || wordsOf(before) !== wordsOf(after)) suspects.push(change);
  }
  return suspects;
}

/** Plugins name commands after templates and bookmarks, which may be private. */
async function listing({ vault, workspace }: PaletteDeps, words: string): Promise<Prepared> {
  const privatePaths = await vault.privatePaths();
  const names = await PrivateNames.of(vault, privatePaths);
  const wanted = foldPath(words).split(/[\s:]+/);
  const lines = workspace
    .commands()
    .map(({ id, name }) => `${id}\t${name}`)
    .filter((line) => names.count(line, 'all') === 0 && wanted.some((word) => foldPath(line).includes(word)));
  const best = lines.filter((line) => wanted.every((word) => foldPath(line).includes(word)));
  const text =
    lines.length > 0
      ? `Nothing was run. Give one of these ids:\n${shortList(best.length > 0 ? best : lines, MAX_LISTED)}`
      : "No command has those words. Ids are in English, and Consilience's own commands cannot be run.";
  const output = textOutput(text, { privacy: await privacyStamp(privatePaths) });
  return { summary: words, effects: [], run: () => Promise.resolve(output) };
}

async function running(
  deps: PaletteDeps,
  command: PaletteCommand,
  place: Place | null,
  { chatId, signal }: CallContext,
): Promise<Prepared> {
  const { checkpoints, vault, workspace } = deps;
  const named = place ? [place.path] : [];
  const unsaved = (await checkpoints.notSavedAhead().catch(() => [])).filter(
    (path) => !hasDotName(path) && !named.includes(path),
  );
  const effect: PaletteEffect = {
    kind: 'palette',
    ...command,
    path: place?.path,
    ...(unsaved.length > 0 && { unsaved }),
  };
  let exposed: string[] = [];
  return {
    summary: command.name,
    effects: [effect],
    scan: { named },
    // No sandbox hides private notes from it, so what it writes may hold their text.
    async inspect(changes) {
      await holdBackCopies(deps, await mayHoldCopies(deps, changes), { texts: exposed, names: exposed });
      await deps.planted.inspect(changes, checkpoints);
    },
    async run() {
      const path = place
        ? asObsidianSpells((await locateAgain(vault, asVaultPath(place.path), place)).path)
        : undefined;
      if (path) await workspace.show({ path });
      exposed = await vault.privatePaths();
      const { result: ran, note } = await runWatched(deps, { except: [], dotNames: true }, async () => {
        if (workspace.activePath() !== path) throw new Error('Another file is open than the card showed. Try again.');
        signal.throwIfAborted();
        const ran = await workspace.run(command.id, signal);
        await vault.saveEditors();
        if (ran) deps.lateWrites.start(chatId, exposed.length > 0, path);
        await deps.lateWrites.watchPlanted(chatId);
        return ran;
      });
      if (!ran) throw new Error('Obsidian does not offer that command just now. It may need a note: give path.');
      return textOutput(`Ran ${command.id}. It reports nothing.${exposed.length > 0 ? HELD : ''}${note}`);
    },
  };
}

export const paletteTool = (deps: PaletteDeps): Tool =>
  defineTool({
    name: 'palette',
    onDemand: "Runs a command of Obsidian's palette by id, or finds ids by words.",
    description:
      "Runs a command of Obsidian's palette, which the user must allow each time. Anything but an exact id lists " +
      'the commands that hold those words. Use it only for what no other tool does.',
    input: z.object({
      command: described(z.string().check(z.trim(), z.maxLength(500)), 'An id such as "graph:open", or words.'),
      path: z.optional(described(z.string().check(z.minLength(1)), 'The file to run it on; else the open one.')),
    }),
    async prepare({ command: id, path }, context) {
      const { vault, workspace } = deps;
      const command = workspace.commands().find((each) => each.id === id);
      if (!command) return listing(deps, id);
      const active = workspace.activePath();
      const asked = path ?? (active && asVaultPath(active));
      const place = asked ? maskIfSealed(await vault.locate(asked), path ?? '') : null;
      if (place && isSealed(place)) return refusedCall(command.name, [{ kind: 'write', place }]);
      if (place && path) await assertOpenable(deps, place);
      return running(deps, command, place, context);
    },
    onTurnEnd: (chatId) => deps.lateWrites.stop(chatId),
  });
