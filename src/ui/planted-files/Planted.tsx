import { debounce } from 'obsidian';
import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { plantedText } from '../../i18n/planted';
import type { PlantedFile } from '../../planted/planted';
import { isFirstClick } from '../base/keys';
import { showErrors } from '../base/show-errors';
import { openDialog } from '../base/dialog';
import { useLoaded, useRevision } from '../base/hooks';
import { Remark } from '../base/Remark';
import { escapeInvisible } from '../base/escape-invisible';
import { ExactText } from '../cards/CardBody';
import { useServices } from '../context';
import type { Services } from '../services';

/** Sync can report thousands of files in a row. */
const SETTLE_MS = 100;

/** Loads again whenever the planted files may have changed. */
function usePlanted<T>(load: () => Promise<T>): [T | undefined, () => void] {
  const { planted } = useServices();
  const [revision, reload] = useRevision();
  useLayoutEffect(() => planted.subscribe(debounce(() => reload(), SETTLE_MS)), [planted]);
  return [useLoaded(load, [revision]), reload];
}

function sentence(text: typeof plantedText.waiting, [first, ...rest]: PlantedFile[]): string[] {
  if (!first) return [];
  const { path } = first;
  return [text({ path: rest.length > 0 ? plantedText.andMore({ path, count: rest.length }) : path })];
}

/** Shown above every composer while planted files await review. */
export function PlantedNotice(): JSX.Element | null {
  const services = useServices();
  const [files = [], reload] = usePlanted(() => services.planted.list());
  if (files.length === 0) return null;
  const [notes, others] = [files.filter(({ active }) => active), files.filter(({ active }) => !active)];
  const sentences = [...sentence(plantedText.waiting, others), ...sentence(plantedText.activeWaiting, notes)];
  const review = (): void =>
    showErrors(
      openDialog(services, plantedText.title(), (finish) => <Review close={() => finish(true)} />).then(reload),
    );
  return (
    <Remark tone="warning" icon="shield-alert">
      {escapeInvisible(sentences.join(' '))}{' '}
      <button type="button" class="csl-plain csl-planted-review" onClick={review}>
        {plantedText.review()}
      </button>
    </Remark>
  );
}

interface Shown extends PlantedFile {
  text: string;
  /** What the trash expects to find. Null for a folder. */
  bytes: Uint8Array | null;
}

async function shown({ system }: Services, file: PlantedFile): Promise<Shown> {
  if (file.active) return { ...file, bytes: null, text: file.active.join('\n\n') };
  const bytes = await system.files.read(file.path).catch(() => null);
  // As the agent would read it: one bad byte must not keep the rest from being seen.
  const text = bytes
    ? new TextDecoder().decode(bytes)
    : (await system.files.names(file.path)).map((name) => `${file.path}/${name}`).join('\n');
  return { ...file, bytes, text: text.trimEnd() || plantedText.empty() };
}

function Review({ close }: { close: () => void }): JSX.Element | null {
  const services = useServices();
  const { planted, vault } = services;
  const [files, reload] = usePlanted(async () =>
    Promise.all((await planted.list()).map((each) => shown(services, each))),
  );
  useLayoutEffect(() => void (files?.length === 0 && close()), [files]);
  if (!files) return null;
  const trash = ({ path, bytes }: Shown): void =>
    showErrors(vault.apply([{ kind: 'delete', path, before: bytes }]).finally(reload));
  return (
    <>
      {files.some(({ active }) => !active) && <p>{plantedText.why()}</p>}
      <div class="csl-planted-files">
        {files.map((file) => (
          <Row
            key={file.path}
            file={file}
            accept={() => showErrors(planted.accept([file]))}
            trash={() => trash(file)}
          />
        ))}
      </div>
      <div class="modal-button-container">
        <button type="button" onClick={close}>
          {plantedText.later()}
        </button>
        {files.length > 1 && (
          <button type="button" onClick={() => showErrors(planted.accept(files))}>
            {plantedText.acceptAll()}
          </button>
        )}
      </div>
    </>
  );
}

function Row({ file, accept, trash }: { file: Shown; accept: () => void; trash: () => void }): JSX.Element {
  // The second half of a double click would land on the next file.
  const once = (act: () => void) => (event: MouseEvent) => isFirstClick(event) && act();
  return (
    <section class="csl-planted-file" aria-label={file.path}>
      <strong>{escapeInvisible(file.path)}</strong>
      {file.active && plantedText.active()}
      <ExactText text={file.text} />
      <div class="csl-planted-choices">
        {!file.active && (
          <button type="button" onClick={once(trash)}>
            {plantedText.trash()}
          </button>
        )}
        <button type="button" class="mod-cta" onClick={once(accept)}>
          {plantedText.accept()}
        </button>
      </div>
    </section>
  );
}
