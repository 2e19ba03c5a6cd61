/** Gives the model its learnings, keeps those that it has current, and marks the ones that a page may have written. */
import { eventsOf, type ChatEvent } from '../chat/events';
import { inContext, outputsOf, webSources } from '../chat/history';
import { excerptOf } from '../learnings/excerpt';
import { versionOfLearning } from '../learnings/learning-note';
import { review, type Reviewed } from '../learnings/review';
import { learningAt } from '../learnings/target';
import { markUnverified } from '../learnings/unverified';
import type { Call } from '../model/message';
import { asVaultPath } from '../paths';
import { sendable } from '../privacy/sendable';
import { bytesOf } from '../text/file-text';
import { textOutput, type ToolOutput } from '../tools/tool';
import { applyEdits } from './checkpointed';
import { chatEvents, type Turn } from './turn';

const GONE = 'gone';

function learningPart({ path, note, sourceChanged }: Reviewed, isUpdate: boolean): ToolOutput {
  const marks = [
    note.unverified.length > 0 && `unverified=${JSON.stringify(`saved after reading ${note.unverified.join(', ')}`)}`,
    sourceChanged && `doubtful=${JSON.stringify('its source has changed since: read that before relying on it')}`,
    isUpdate && 'changed="this replaces what you knew of it"',
  ];
  const tag = ['learning', `path=${JSON.stringify(path)}`, ...marks].filter(Boolean).join(' ');
  const learning = { path, version: versionOfLearning(note, sourceChanged) };
  return textOutput(`<${tag}>\n${excerptOf(note.body)}\n</learning>`, { saw: [{ path }], learning });
}

const withdrawal = (path: string): ToolOutput =>
  textOutput(`<app_note>\nThe learning ${path} has been removed. Do not rely on it.\n</app_note>`, {
    learning: { path, version: GONE },
  });

/** Oldest first. Chats from before versions were logged have none, so their learnings count as changed. */
function toldIn(events: readonly ChatEvent[]): { path: string; version?: string; at: number }[] {
  return events.flatMap((event) => {
    const logged = outputsOf(event).flatMap(({ learning }) => learning ?? []);
    const paths = event.type === 'briefed' && logged.length === 0 ? event.learnings : [];
    return [...logged, ...paths.map((path) => ({ path }))].map((each) => ({ ...each, at: event.at }));
  });
}

/** The last that the model was told of each learning, by where its note is now. */
async function latestOf({ deps }: Turn, told: ReturnType<typeof toldIn>): Promise<Map<string, (typeof told)[0]>> {
  const paths = await Promise.all(told.map(({ path, at }) => deps.vault.follow(path, at)));
  return new Map(told.map((each, index) => [paths[index] ?? each.path, each]));
}

/** For a message: the learnings that have changed since the model got them, then those that bear on it. */
export async function learningParts(turn: Turn, message: string): Promise<ToolOutput[]> {
  const { vault, search, planted } = turn.deps;
  const { events } = turn.log;
  const told = toldIn(events);
  const withdrawn = (path: string, at: number): boolean =>
    told.some((each) => each.version === GONE && each.path === path && each.at >= at);
  const parts: ToolOutput[] = [];
  for (const { path, version, at } of (await latestOf(turn, told)).values()) {
    const place = withdrawn(path, at) ? 'private' : await sendable(vault, path, at);
    if (place === 'private') continue;
    const now = place !== 'lost' && place.zone === 'learnings' ? await review(vault, place.path) : undefined;
    if (!now?.note.body) parts.push(withdrawal(path));
    else if (
      versionOfLearning(now.note, now.sourceChanged) !== version &&
      (await planted.among([now.path])).length === 0
    )
      parts.push(learningPart(now, true));
  }

  const briefed = toldIn(eventsOf(inContext(events), 'briefed')).filter(({ path, at }) => !withdrawn(path, at));
  const known = [
    ...(await latestOf(turn, briefed)).keys(),
    ...parts.flatMap(({ saw = [] }) => saw.map(({ path }) => path)),
  ];
  for (const path of await search.recall(message, known)) {
    const found = await review(vault, path);
    if (found) parts.push(learningPart(found, false));
  }
  return parts;
}

/** A planned write or move bears its mark already. This marks those that the calls changed otherwise, as by a command. */
export async function markLearnings(turn: Turn, calls: readonly Call[]): Promise<void> {
  const callIds = calls.flatMap(({ id, name }) => (name === 'learn' ? [] : id));
  const hosts = webSources(chatEvents(turn));
  if (hosts.length === 0) return;
  const { vault } = turn.deps;
  // Stop must not leave one unmarked.
  const unstoppable = { ...turn, signal: new AbortController().signal };
  for (const { callId = '', changes } of eventsOf(turn.log.events, 'files-changed')) {
    if (!callIds.includes(callId)) continue;
    const linksOnly = turn.proposed
      .get(callId)
      ?.flatMap((edit) => (edit.kind === 'write' && edit.follows ? edit.path : []));
    const paths = changes.flatMap(({ path, uncertain }) =>
      uncertain || linksOnly?.includes(path) ? [] : asVaultPath(path),
    );
    for (const place of await vault.locateAll(paths.filter((path) => /\.md$/i.test(path)))) {
      const { bytes, text } = (place.zone === 'learnings' && (await learningAt(place, vault))?.existing) || {};
      if (!bytes || text === undefined) continue;
      const marked = await markUnverified(text, hosts);
      if (marked !== text)
        await applyEdits(unstoppable, callId, [
          { kind: 'write', path: place.path, before: bytes, after: bytesOf(marked) },
        ]);
    }
  }
}
