import type { ComponentChildren, VNode } from 'preact';
import { useContext, useEffect, useMemo } from 'preact/hooks';
import type { Reading, Source } from '../../citations/anchor';
import { attachmentName } from '../../citations/attached';
import { presentPath } from '../../citations/present';
import { citationText } from '../../i18n/citations';
import { replies } from '../../i18n/replies';
import { useLoaded } from '../base/hooks';
import { showErrors } from '../base/show-errors';
import { useServices } from '../context';
import { claimAround } from '../markdown/destination';
import { previewOnHover } from '../markdown/hover';
import { useFileNames } from '../markdown/live-files';
import { VaultLink } from '../markdown/VaultLink';
import { openSource } from './open-source';
import { TurnLinksContext } from './turn-links';
import { useQuoteCard } from './use-quote-card';

interface Props {
  /** The latest reading of the file. */
  reading: Reading;
  sourceFor: (claim: string) => Source;
  class?: string;
  /** Why it is no true source. */
  warning?: string;
  children: ComponentChildren;
}

/** A link to a file that was read. It follows the file, and shows the passage on hover. */
export function SourceLink({ reading, sourceFor, class: kind = '', warning, children }: Props): VNode {
  const services = useServices();
  const { app, vault } = services;
  const files = useFileNames(app);
  const name = attachmentName(reading.path);
  const isThere = name !== undefined || (app.vault.getFileByPath(reading.path)?.stat.ctime ?? Infinity) <= reading.at;
  // Following is for the few that have left their path, to a newer file or to none. A click follows in any case.
  const followed = useLoaded(async () => (isThere ? undefined : presentPath(vault, reading)), [reading.path, files]);
  const path = isThere || followed === undefined ? reading.path : followed;

  const links = useContext(TurnLinksContext);
  const paths = useMemo(() => [reading.path, ...(reading.formerPaths ?? [])], [reading.path]);
  useEffect(() => (warning ? undefined : links?.cite(paths)), [links, paths, warning]);

  const { card, id, show, hide } = useQuoteCard();
  const onPoint = (event: MouseEvent | FocusEvent): void => {
    const target = event.currentTarget as HTMLElement;
    const claim = claimAround(target);
    const source = sourceFor(claim);
    links?.point(paths);
    if (source.anchors.length > 0) show({ target, source, claim });
    else if (path && !name && event.type === 'mouseenter')
      previewOnHover(app, { path, subpath: source.subpath }, event as MouseEvent);
  };
  const onLeave = (): void => {
    links?.point([]);
    hide();
  };
  const onOpen = (event: MouseEvent | KeyboardEvent): void => {
    const claim = claimAround(event.currentTarget as HTMLElement);
    onLeave();
    showErrors(openSource(services, sourceFor(claim), claim, event));
  };

  const pointing = {
    'aria-describedby': id,
    onMouseEnter: onPoint,
    onMouseLeave: onLeave,
    onFocus: onPoint,
    onBlur: onLeave,
  };
  // The card names the file, and would be covered by a second tooltip.
  const title = id
    ? ''
    : [name ? citationText.attached({ name }) : (path ?? replies.missing()), warning].filter(Boolean).join('\n');
  return (
    <>
      {path === null ? (
        <span class="csl-missing" tabIndex={0} title={title} onClick={onOpen} {...pointing}>
          {children}
        </span>
      ) : (
        <VaultLink class={kind} title={title} onOpen={onOpen} {...pointing}>
          {children}
        </VaultLink>
      )}
      {card}
    </>
  );
}
