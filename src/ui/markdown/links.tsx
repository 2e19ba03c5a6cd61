import { debounce, parseFrontMatterAliases } from 'obsidian';
import type { ComponentChildren, VNode } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import type { Seen } from '../../chat/chats';
import { replies } from '../../i18n/replies';
import { foldPath } from '../../paths';
import type { Location } from '../../tools/sources';
import { showErrors } from '../base/show-errors';
import { useServices } from '../context';
import { claimAround, destinationOf } from './destination';
import { previewOnHover } from './hover';
import { chooseFile, openEntity, openLocation } from './open';
import { labelOf, preferSeen, type Reference, resolveTarget } from './references';
import { ReplyContext } from './reply-context';

interface LinkProps {
  class: string;
  title: string;
  onOpen: (event: MouseEvent | KeyboardEvent) => void;
  onMouseOver?: (event: MouseEvent) => void;
  children: ComponentChildren;
}

/** It has no address, so nothing but `onOpen` can follow it: Obsidian would create a note that has since gone. */
function VaultLink({ onOpen, class: kind, ...rest }: LinkProps): VNode {
  return (
    <span
      {...rest}
      class={`csl-ref ${kind}`}
      role="link"
      tabIndex={0}
      onClick={onOpen}
      onAuxClick={(event) => event.button === 1 && onOpen(event)}
      onKeyDown={(event) => event.key === 'Enter' && onOpen(event)}
    />
  );
}

const pathSets = new WeakMap<readonly string[], Set<string>>();

function pathsOf(seen: Seen | undefined): ReadonlySet<string> {
  const paths = seen?.paths ?? [];
  const known = pathSets.get(paths);
  if (known?.size === paths.length) return known;
  const set = new Set(paths);
  pathSets.set(paths, set);
  return set;
}

export function FileLink({ reference, children }: { reference: Reference; children: ComponentChildren }): VNode {
  const { app, chats } = useServices();
  const scope = useContext(ReplyContext);
  const seen = scope.seen();
  const read = pathsOf(seen);
  const paths = preferSeen(reference, read);
  const unread = seen !== undefined && !paths.some((path) => read.has(path));
  const only = paths.length === 1 ? paths[0] : undefined;

  // The model often names a note just before it reads it.
  const [, redraw] = useState({});
  useEffect(() => (unread ? chats.onActivity(() => redraw({})) : undefined), [chats, unread]);

  const destination = (path: string, link: HTMLElement): Location =>
    destinationOf(app, { path, subpath: reference.subpath, lines: reference.lines }, claimAround(link), scope.seen());
  const title = only ?? replies.namesakes({ count: paths.length });
  const link = (
    <VaultLink
      class={[unread && 'is-unread', reference.lines && 'is-citation'].filter(Boolean).join(' ')}
      title={unread ? `${title}\n${replies.neverRead()}` : title}
      onOpen={(event) => {
        const from = event.currentTarget as HTMLElement;
        if (only) showErrors(openLocation(app, destination(only, from), event));
        else
          chooseFile(app, title, paths, (path, choice) =>
            showErrors(openLocation(app, destination(path, from), choice)),
          );
      }}
      onMouseOver={(event) => only && previewOnHover(app, destination(only, event.currentTarget as HTMLElement), event)}
    >
      {children}
    </VaultLink>
  );
  return (
    <>
      {link}
      {unread && <span class="csl-unread" data-label={replies.unread()} title={replies.neverRead()} />}
    </>
  );
}

/** Longer than the search index takes to follow a change. */
const INDEX_DELAY_MS = 600;

function useIsNamed(entity: string): boolean {
  const { app, search } = useServices();
  const { files } = useContext(ReplyContext);
  const [named, setNamed] = useState(false);
  useEffect(() => {
    const ask = (): void => {
      search.notesNaming(entity).then(
        (paths) => setNamed(paths.length > 0),
        () => setNamed(false),
      );
    };
    const askSoon = debounce(ask, INDEX_DELAY_MS, true);
    const resolved = app.metadataCache.on('resolved', askSoon);
    const stop = search.onProgress(askSoon);
    ask();
    return () => {
      askSoon.cancel();
      app.metadataCache.offref(resolved);
      stop();
    };
  }, [app, search, entity, files]);
  return named;
}

/** A tag, or a link target without a note. It is a link only while some note names it. */
export function EntityLink({ entity, children }: { entity: string; children: ComponentChildren }): VNode {
  const services = useServices();
  const isTag = entity.startsWith('#');
  if (!useIsNamed(entity)) return isTag ? <>{children}</> : <Missing>{children}</Missing>;
  return (
    <VaultLink
      class={isTag ? 'is-tag' : 'is-entity'}
      title={replies.notesNaming({ entity })}
      onOpen={() => showErrors(openEntity(services, entity))}
    >
      {children}
    </VaultLink>
  );
}

const Missing = ({ children }: { children: ComponentChildren }): VNode => (
  <span class="csl-missing" title={replies.missing()}>
    {children}
  </span>
);

/** A wikilink or a Markdown link into the vault. `spellings` are the ways to read its target, best first. */
export function TargetLink({ spellings, label }: { spellings: string[]; label?: ComponentChildren }): VNode {
  const { app } = useServices();
  const { files, seen } = useContext(ReplyContext);
  const readings = spellings.map((target) => resolveTarget(target, files()));
  const written = readings.find(({ paths }) => paths.length > 0) ?? readings[0] ?? { name: '', paths: [] };
  // Obsidian resolves no alias, but the model may well call a note that it has read by one.
  const hasAlias = (path: string): boolean =>
    parseFrontMatterAliases(app.metadataCache.getCache(path)?.frontmatter ?? null)?.some(
      (alias) => foldPath(alias) === foldPath(written.name),
    ) ?? false;
  const paths = written.paths.length > 0 ? written.paths : [...pathsOf(seen())].filter(hasAlias);
  const text = label ?? labelOf(written);

  if (paths.length > 0) return <FileLink reference={{ ...written, paths }}>{text}</FileLink>;
  if (written.name) return <EntityLink entity={written.name}>{text}</EntityLink>;
  if (written.subpath) return <EntityLink entity={written.subpath}>{label ?? written.subpath}</EntityLink>;
  return <Missing>{text}</Missing>;
}
