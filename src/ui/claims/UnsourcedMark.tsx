import { Notice } from 'obsidian';
import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { Draft } from '../../chat/draft';
import { attachmentName } from '../../citations/attached';
import { claimText } from '../../i18n/claims';
import { listOf } from '../../i18n/messages';
import { sendable } from '../../privacy/sendable';
import type { Vault } from '../../vault/vault';
import { showErrors } from '../base/show-errors';
import { useServices } from '../context';
import { ReplyContext } from '../markdown/reply-context';
import { PaneContext } from '../pane/pane-context';
import type { Unsourced } from './unsourced';

/** Undefined when a source has turned private, of which the request would repeat something. */
async function requestFor(vault: Vault, items: string, all: Unsourced['cited']): Promise<Draft | undefined> {
  const cited = all.filter(({ path }) => !attachmentName(path));
  const attached = all.flatMap(({ path }) => attachmentName(path) ?? []);
  const places = await Promise.all(cited.map(({ path, at }) => sendable(vault, path, at)));
  if (places.includes('private')) return undefined;
  const files = cited.map((file, index) => {
    const place = places[index];
    return typeof place === 'object' ? { ...file, path: place.path, at: Date.now() } : file;
  });
  const links = files.map(
    ({ path, lines, subpath = '' }) => `[[${path}${lines ? `#L${[...new Set(lines)].join('-L')}` : subpath}]]`,
  );
  return {
    text: claimText.request({ items, links: listOf([...new Set([...links, ...attached])]) }),
    attachments: [],
    mentions: files.map(({ path, at }) => ({ text: `[[${path}]]`, path, at })),
  };
}

/** Its label is generated, so that copying a sentence leaves the mark behind. */
export function UnsourcedMark({ index }: { index: number }): VNode | null {
  const { vault } = useServices();
  const pane = useContext(PaneContext);
  const found = useContext(ReplyContext).unsourced(index);
  if (!found || !pane) return null;
  const items = listOf(found.missing);
  const ask = async (): Promise<void> => {
    const { chat } = pane;
    const request = await requestFor(vault, items, found.cited);
    if (!request) return void new Notice(claimText.isPrivate());
    const { running, turns, queued } = chat.view();
    const isAsked = running && [turns.at(-1)?.draft, ...queued].some((draft) => draft?.text === request.text);
    if (isAsked) return;
    chat.send(request);
    pane.sent.emit();
  };
  return (
    <button
      type="button"
      class="csl-plain csl-unsourced"
      data-label={claimText.mark()}
      aria-label={`${claimText.mark()}: ${items}`}
      title={claimText.detail({ items })}
      onClick={() => showErrors(ask())}
    />
  );
}
