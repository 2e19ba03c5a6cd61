import { Keymap, Notice, type TFile, type UserEvent } from 'obsidian';
import type { Source } from '../../citations/anchor';
import { citationText } from '../../i18n/citations';
import { replies } from '../../i18n/replies';
import { openDialog } from '../base/dialog';
import { showErrors } from '../base/show-errors';
import { highlighting } from '../markdown/open';
import type { Services } from '../services';
import { excerptOf } from './excerpt';
import { Quote } from './Quote';
import { standingOf } from './standing';

/** Obsidian hands any other file to another program, which cannot be told where the passage is. */
const SHOWN_BY_OBSIDIAN = ['md', 'pdf', 'canvas', 'base'];
const DIALOG_LENGTH = 20_000;
const NOTICE = { length: 400, ms: 15_000 };

function showAsItWas(problem: string, { anchors }: Source, claim: string): void {
  const message = createFragment();
  message.createDiv({ text: problem });
  if (anchors.length > 0) {
    message.createDiv({ text: citationText.asItWas() });
    message.createDiv({ cls: 'csl-quote' }).createEl('blockquote', {
      text: excerptOf(anchors, claim, NOTICE.length).join(''),
      attr: { dir: 'auto' },
    });
  }
  new Notice(message, anchors.length > 0 ? NOTICE.ms : undefined);
}

/** Opens a source's file, wherever it is now, with the passage highlighted; or says what became of it. */
export async function openSource(services: Services, source: Source, claim: string, event?: UserEvent): Promise<void> {
  const pane = Keymap.isModEvent(event);
  const open = (file: TFile, eState = {}): Promise<void> =>
    services.app.workspace.getLeaf(pane).openFile(file, { active: true, eState });
  const standing = await standingOf(services, source);
  if (standing.kind === 'gone') return showAsItWas(replies.fileGone({ path: source.reading.path }), source, claim);
  if (standing.kind === 'attached') {
    if (source.anchors.length === 0) return void new Notice(citationText.attached(standing));
    const quote = <Quote source={source} claim={claim} length={DIALOG_LENGTH} />;
    return showErrors(openDialog(services, standing.name, () => quote));
  }

  const { file } = standing;
  if (source.anchors.length > 0 && !SHOWN_BY_OBSIDIAN.includes(file.extension.toLowerCase())) {
    const wanted = openDialog(services, file.name, (finish) => (
      <>
        <Quote source={source} claim={claim} length={DIALOG_LENGTH} standing={standing} />
        <div class="modal-button-container">
          <button type="button" onClick={() => finish(true)}>
            {citationText.openFile()}
          </button>
        </div>
      </>
    ));
    return showErrors(wanted.then((confirmed) => (confirmed ? open(file) : undefined)));
  }
  if (standing.kind === 'changed') {
    showAsItWas(citationText.changed(), source, claim);
    // Obsidian would highlight the whole section of a subpath, which is not the cited text either.
    return open(file);
  }
  if (standing.spans.length > 0 && file.extension === 'md')
    return open(file, highlighting(standing.text, standing.spans));
  const { subpath } = standing;
  return open(file, subpath ? { subpath } : {});
}
