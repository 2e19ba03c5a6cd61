import { debounce, parseFrontMatterAliases, type UserEvent } from 'obsidian';
import type { ComponentChildren, VNode } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import { readingsOf, sourceAt } from '../../citations/cited';
import { citationText } from '../../i18n/citations';
import { replies } from '../../i18n/replies';
import { foldPath } from '../../paths';
import { useListeners, useRedraw } from '../base/hooks';
import { showErrors } from '../base/show-errors';
import { openSource } from '../citations/open-source';
import { SourceLink } from '../citations/SourceLink';
import { useServices } from '../context';
import { claimAround } from './destination';
import { previewOnHover } from './hover';
import { chooseFile, openEntity, openLocation } from './open';
import { citesUnseen, labelOf, pathsMeant, readingMeant, type Reference, resolveTarget } from './references';
import { ReplyContext } from './reply-context';
import { VaultLink } from './VaultLink';

const Unread = ({ why }: { why: string }): VNode => (
  <span class="csl-unread" data-label={replies.unread()} title={why} />
);

export function FileLink({ reference, children }: { reference: Reference; children: ComponentChildren }): VNode {
  const services = useServices();
  const { app, chats } = services;
  const scope = useContext(ReplyContext);
  const { subpath, lines } = reference;
  const given = scope.readings();
  const isRead = (readings = given): boolean => reference.paths.some((path) => readingsOf(readings ?? [], path)[0]);
  // The model often names a note just before it reads it. That is no citation, so the rest of its turn counts.
  const readings = (lines || isRead() ? given : scope.readings('turn-end')) ?? [];
  const unread = given !== undefined && !isRead(readings);
  const redraw = useRedraw();
  useEffect(() => (unread ? chats.onActivity(() => redraw()) : undefined), [chats, unread]);

  const paths = pathsMeant(reference, readings);
  const only = paths.length === 1 ? paths[0] : undefined;
  const reading = readingMeant(reference, readings);
  const isUnseen = (path: string): boolean => citesUnseen(reference, path, readings);
  const warning = unread ? replies.neverRead() : given && paths.every(isUnseen) ? citationText.unseen() : undefined;
  const isCitation = lines ?? subpath?.startsWith('#page=');
  const kind = [warning && 'is-unread', isCitation && 'is-citation'].filter(Boolean).join(' ');

  const title = only ?? replies.namesakes({ count: paths.length });
  const open = (path: string, claim: string, event: UserEvent): void => {
    const last = readingsOf(readings, path).at(-1);
    if (last) showErrors(openSource(services, sourceAt(readings, last, reference, claim), claim, event));
    // Line numbers in a file that the model never saw are made up.
    else showErrors(openLocation(app, { path, subpath }, event));
  };
  const onOpen = (event: MouseEvent | KeyboardEvent): void => {
    const claim = claimAround(event.currentTarget as HTMLElement);
    if (only) open(only, claim, event);
    else chooseFile(app, title, paths, (path, choice) => open(path, claim, choice));
  };
  return (
    <>
      {reading ? (
        <SourceLink
          reading={reading}
          sourceFor={(claim) => sourceAt(readings, reading, reference, claim)}
          class={kind}
          warning={warning}
        >
          {children}
        </SourceLink>
      ) : (
        <VaultLink
          class={kind}
          title={warning ? `${title}\n${warning}` : title}
          onOpen={onOpen}
          onMouseEnter={(event) => only && previewOnHover(app, { path: only, subpath }, event)}
        >
          {children}
        </VaultLink>
      )}
      {warning && <Unread why={warning} />}
    </>
  );
}

/** Longer than the search index takes to follow a change. */
const INDEX_DELAY_MS = 600;

function useIsNamed(entity: string): boolean {
  const { app, search } = useServices();
  const { files } = useContext(ReplyContext);
  const [named, setNamed] = useState(false);
  useListeners([app, search, entity, files], (owner) => {
    const ask = (): void => {
      search.notesNaming(entity).then(
        (paths) => setNamed(paths.length > 0),
        () => setNamed(false),
      );
    };
    const askSoon = debounce(ask, INDEX_DELAY_MS, true);
    owner.registerEvent(app.metadataCache.on('resolved', askSoon));
    owner.register(search.onProgress(askSoon));
    owner.register(() => askSoon.cancel());
    ask();
  });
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
  const { files, readings: given } = useContext(ReplyContext);
  const readings = spellings.map((target) => resolveTarget(target, files()));
  const written = readings.find(({ paths }) => paths.length > 0) ?? readings[0] ?? { name: '', paths: [] };
  // Obsidian resolves no alias, but the model may well call a note that it has read by one.
  const hasAlias = (path: string): boolean =>
    parseFrontMatterAliases(app.metadataCache.getCache(path)?.frontmatter ?? null)?.some(
      (alias) => foldPath(alias) === foldPath(written.name),
    ) ?? false;
  const paths =
    written.paths.length > 0 ? written.paths : [...new Set(given()?.map(({ path }) => path))].filter(hasAlias);
  const text = label ?? labelOf(written);

  if (paths.length > 0) return <FileLink reference={{ ...written, paths }}>{text}</FileLink>;
  if (written.name) return <EntityLink entity={written.name}>{text}</EntityLink>;
  if (written.subpath) return <EntityLink entity={written.subpath}>{label ?? written.subpath}</EntityLink>;
  return <Missing>{text}</Missing>;
}
