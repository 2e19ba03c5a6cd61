import type { JSX } from 'preact';
import { related } from '../../i18n/related';
import { sources } from '../../i18n/sources';
import { threadText } from '../../i18n/thread';
import { passagePreview } from '../../markdown/passage-preview';
import { titleOf } from '../../paths';
import type { Passage, SourceNode } from '../../tools/sources';
import { IconButton } from '../base/Icon';
import { FileLink } from '../base/Link';
import { Remark } from '../base/Remark';
import type { ViewProps } from '../base/views';
import { useServices } from '../context';
import { previewOnHover } from '../markdown/hover';
import { insertLink } from './cursor';
import { useRelated } from './use-related';

const MAX_WORDS = 4;

export function RelatedNotes({ element }: ViewProps): JSX.Element {
  const state = useRelated(element);
  return (
    <section class="csl-related">
      <header>
        <h4>{related.title()}</h4>
        {state?.kind === 'found' && <small dir="auto">{titleOf(state.path)}</small>}
      </header>
      {state && state.kind !== 'found' && <Remark>{related[state.kind]()}</Remark>}
      {state?.kind === 'found' && (
        <>
          {state.found.hits.length === 0 && <Remark>{related.none()}</Remark>}
          <ul>
            {state.found.hits.map(({ path, passages: [passage] }) => (
              <Note
                key={path}
                path={path}
                passage={passage}
                why={state.found.graph.nodes.find(({ id }) => id === path)?.why}
                source={state.path}
                isEditable={state.isEditable}
              />
            ))}
          </ul>
          {state.found.partial && <Remark tone="warning">{threadText.partial(state.found.partial)}</Remark>}
        </>
      )}
    </section>
  );
}

function describe(why: SourceNode['why'] | undefined): string {
  const words = why?.match === 'direct' ? why.terms.slice(0, MAX_WORDS) : [];
  const terms = words.map((term) => sources.term({ term })).join(sources.termSeparator());
  return terms ? related.sharesWords({ terms }) : related.closeInMeaning();
}

interface NoteProps {
  path: string;
  passage?: Passage;
  why?: SourceNode['why'];
  /** The open note. */
  source: string;
  isEditable: boolean;
}

function Note({ path, passage, why, source, isEditable }: NoteProps): JSX.Element {
  const { app } = useServices();
  const [name, at] = [titleOf(path), passage ?? { path }];
  return (
    <li>
      <div class="csl-related-name">
        <span dir="auto" title={path} onMouseEnter={(event) => previewOnHover(app, at, event)}>
          <FileLink at={at}>{name}</FileLink>
        </span>
        {app.metadataCache.resolvedLinks[source]?.[path] && <span class="csl-tag">{related.linked()}</span>}
        <IconButton
          icon="link"
          label={related.insert({ name })}
          disabled={!isEditable}
          onClick={() => insertLink(app, path)}
        />
      </div>
      <small>{describe(why)}</small>
      {passage && <p dir="auto">{passagePreview(passage)}</p>}
    </li>
  );
}
