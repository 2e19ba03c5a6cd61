import type { ComponentChildren, JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { FileDiff, FileVersions } from '../../diff/changes';
import { diffText } from '../../i18n/undo';
import { canvasLayout } from '../../markdown/canvas-layout';
import { splitNote } from '../../markdown/front-matter';
import { extensionOf } from '../../paths';
import { useLoaded } from '../base/hooks';
import { LongText } from '../base/Paged';
import { Markdown } from '../markdown/Markdown';
import { CanvasPicture } from './CanvasPicture';

const MAX_NOTE_LENGTH = 200_000;
const MAX_CANVAS_ITEMS = 1000;

export type LoadVersions = () => Promise<FileVersions | null>;

/** The diff of a new file holds all of it. */
function versionsOfNew({ kind, abridged, hunks }: FileDiff): FileVersions | null {
  if (kind !== 'created' || abridged) return null;
  return { before: '', after: hunks.flatMap(({ lines }) => lines.map((line) => line.slice(1))).join('\n') };
}

function picture({ before, after }: FileVersions): JSX.Element | null {
  const [old, layout] = [canvasLayout(before), canvasLayout(after)];
  const size = Math.max(old.nodes.length, layout.nodes.length + layout.edges.length);
  return layout.nodes.length > 0 && size <= MAX_CANVAS_ITEMS ? <CanvasPicture layout={layout} before={old} /> : null;
}

function Note({ text }: { text: string }): JSX.Element {
  const { yaml, body } = splitNote(text);
  return (
    <div class="csl-rendered-note">
      {yaml && (
        <div class="csl-exact">
          <LongText text={yaml.trimEnd()} exact />
        </div>
      )}
      <Markdown text={body} />
    </div>
  );
}

interface Props {
  file: FileDiff;
  versions?: LoadVersions;
  /** The diff of its source. */
  children: ComponentChildren;
}

/**
 * Offers a new note or a canvas as it will look. A note starts as source, because rendering hides comments and the
 * targets of links.
 */
export function Rendered({ file, versions, children }: Props): JSX.Element {
  const extension = extensionOf(file.path);
  const isCanvas = extension === 'canvas';
  const [showsSource, setShowsSource] = useState(!isCanvas);
  const loaded = useLoaded(async () => (isCanvas && versions ? versions() : null), [file]);
  const rendered = useMemo(() => {
    const texts = loaded ?? (isCanvas || extension === 'md' ? versionsOfNew(file) : null);
    if (isCanvas) return texts && picture(texts);
    return texts && texts.after.length <= MAX_NOTE_LENGTH && <Note text={texts.after} />;
  }, [file, loaded]);
  if (!rendered) return <>{children}</>;
  const showRendered = isCanvas ? diffText.showPicture : diffText.showRendered;
  return (
    <>
      <button
        type="button"
        class="csl-plain csl-file-action csl-render-switch"
        onClick={() => setShowsSource(!showsSource)}
      >
        {showsSource ? showRendered() : diffText.showSource()}
      </button>
      {showsSource ? children : rendered}
    </>
  );
}
