/**
 * What changes during a chat (date, mode, open note, learnings, undone changes, the map of the vault) is said in the
 * newest message and not in the system prompt, which keeps the cache warm and earlier thinking valid.
 */
import type { Draft } from '../chat/draft';
import { eventsOf, since, type EventOf } from '../chat/events';
import { changesIn, inContext } from '../chat/history';
import { sourcesOf } from '../chat/output-sources';
import { withPathTimes } from '../chat/retry';
import { isSmall, type ModelCapabilities } from '../model/catalogue';
import type { Mode } from '../permissions/approval';
import { untilAborted } from '../platform/abort';
import { withoutPrivateNames } from '../privacy/mentions';
import { sendable } from '../privacy/sendable';
import { commandWordIn } from '../skills/arguments';
import { textOutput, type ToolOutput } from '../tools/tool';
import { describeAttachments } from './attachments';
import { commandPart, mapPart } from './briefed-parts';
import { searchFor } from './lean';
import { learningParts } from './learnings';
import { serverMaterial } from './server-material';
import { type Turn } from './turn';
import { reportWithheld } from './withhold';

const MODES: Record<Mode, string> = {
  ask: 'Ask. The user approves each change and command on a card, so make the call instead of asking in words.',
  'auto-edit': 'Auto-edit. Edits and moves apply at once; deletions and commands that change things get a card.',
  plan: 'Plan. Read-only: explore, then call propose_plan. Changes are refused until the user approves the plan.',
  'full-access': 'Full access. Almost nothing gets a card, so take more care, and stay within what was asked.',
};

const note = (text: string): ToolOutput => textOutput(`<app_note>\n${text}\n</app_note>`);

/** As in "Saturday 2027-01-02 09:30". Swedish is the locale that writes dates as ISO 8601 does. */
const localTime = (now: Date): string =>
  `${now.toLocaleDateString('en', { weekday: 'long' })} ${now.toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' })}`;

async function undoNotes({ log, deps }: Turn, undos: EventOf<'files-restored'>[]): Promise<ToolOutput[]> {
  const restored = undos.flatMap(({ restored, at }) => restored.map((change) => ({ ...change, at })));
  if (restored.length === 0) return [];
  const earlierUndos = new Set(changesIn(log.events).flatMap((change) => ('undoes' in change ? [change.id] : [])));
  const lines = await Promise.all(
    restored.map(async ({ path, from, kind, opaque, undoes, partly, at }) => {
      // A note that undo removed is no longer there to show its mark.
      if (opaque === 'private' || (await sendable(deps.vault, path, at)) === 'private') return [];
      if (undoes.length === 0 && !from) return [`- ${path}: its links were updated to match`];
      const what = undoes.some((id) => earlierUndos.has(id)) ? 'redone' : 'undone';
      const state = {
        created: 'it is back',
        deleted: 'it is gone',
        modified: 'its text changed',
        moved: `moved from ${from}`,
      };
      return [`- ${path}: ${partly?.length ? 'partly ' : ''}${what}, ${state[kind]}`];
    }),
  );
  const text = `The user undid or redid changes of yours. Read these files again before relying on them, and do not repeat an undone change unless asked.\n${lines.flat().join('\n')}`;
  return [note(text)];
}

/** Search by meaning may send the text to a server, so private names are taken out first. */
async function recallFor(turn: Turn, drafts: Draft[]): Promise<ToolOutput[]> {
  const texts = await Promise.all(drafts.map((draft) => withoutPrivateNames(turn.deps.vault, draft)));
  return texts.length > 0 ? learningParts(turn, texts.join('\n')) : [];
}

/** Logs whatever the model has yet to be told, if anything. */
export async function brief(turn: Turn, capabilities: ModelCapabilities, instruction?: string): Promise<void> {
  const { log, signal } = turn;
  const unbriefed = since(log.events, 'briefed');
  const earlier = eventsOf(inContext(log.events), 'briefed');
  // A message that search alone has answered never reaches the model.
  const messages = eventsOf(since(unbriefed, 'passages-found'), 'user-message');
  const drafts = messages.map(({ draft, at }) => withPathTimes(draft, at));
  const hasMap = earlier.some(({ parts }) => parts.some(({ map }) => map));
  const loading = Promise.all([
    hasMap || isSmall(capabilities) ? null : mapPart(turn),
    undoNotes(turn, eventsOf(unbriefed, 'files-restored')),
    recallFor(turn, drafts),
    describeAttachments(
      turn,
      drafts.flatMap(({ attachments }) => attachments),
      capabilities,
    ),
    Promise.all(messages.map(({ id, draft }) => commandPart(turn, id, draft.text))),
    Promise.all(drafts.map((draft) => serverMaterial(turn, draft))),
    capabilities.tools ? [] : searchFor(turn, drafts, capabilities),
  ]);
  const [map, undone, learnings, attached, commands, fetched, found] = await untilAborted(loading, signal);

  const mode = turn.mode();
  const status = [
    ...(drafts.length > 0 || earlier.length === 0 ? [`Now: ${localTime(new Date())}`] : []),
    ...(mode !== earlier.at(-1)?.mode && !turn.parent && capabilities.tools ? [`Mode: ${MODES[mode]}`] : []),
    ...(instruction ? [instruction] : []),
  ];
  const parts = [
    ...(map ? [map] : []),
    ...(status.length > 0 ? [note(status.join('\n'))] : []),
    ...undone,
    ...learnings,
    ...found,
    ...attached.parts,
    ...fetched.flat(),
    ...commands.flatMap((command) => command ?? []),
  ];
  reportWithheld(turn, attached.withheld);
  for (const name of drafts.flatMap(({ text }, at) => (commands[at] ? [] : (commandWordIn(text) ?? []))))
    log.append({ type: 'notice', notice: { kind: 'unknown-command', name } });
  if (parts.length > 0) log.append({ type: 'briefed', parts, mode, learnings: learnings.flatMap(sourcesOf) });
}
