import { type App, FuzzySuggestModal, Keymap, Notice, type TFile, type UserEvent } from 'obsidian';
import { findAnchor } from '../../citations/find';
import { citationText } from '../../i18n/citations';
import { replies } from '../../i18n/replies';
import type { Span } from '../../text/span';
import type { Location } from '../../tools/sources';
import { showErrors } from '../base/show-errors';
import type { Services } from '../services';

/** With `text`, the lines are those at which that text stood, and it is looked for in the note as it is now. */
export type Destination = Location & { text?: string };

/** Opens a file at a heading, block or page, or with lines highlighted. Never creates one. */
export async function openLocation(app: App, location: Destination, event?: UserEvent): Promise<void> {
  const file = app.vault.getFileByPath(location.path);
  if (!file) {
    new Notice(replies.fileGone({ path: location.path }));
    return;
  }
  const pane = Keymap.isModEvent(event);
  const eState = await placeIn(app, file, location);
  await app.workspace.getLeaf(pane).openFile(file, { active: true, eState });
}

/** The state that Obsidian's own search results open with: it highlights in every view mode, and selects nothing. */
export const highlighting = (content: string, matches: Span[]): Record<string, unknown> => ({
  match: { content, matches },
});

function spanOfLines(text: string, [first, last]: [number, number]): Span | undefined {
  const lines = text.split('\n', last);
  if (first > lines.length) return undefined;
  const end = lines.join('\n').length;
  return [end - lines.slice(Math.max(0, first - 1)).join('\n').length, end];
}

export async function placeIn(
  app: App,
  file: TFile,
  { subpath, lines, text }: Destination,
): Promise<Record<string, unknown>> {
  const fallback = subpath ? { subpath } : {};
  if (!lines || file.extension !== 'md') return fallback;
  // The editor counts every line ending as one character.
  const content = (await app.vault.cachedRead(file)).replace(/\r\n/g, '\n');
  const span = text ? findAnchor(content, { text, lines }) : spanOfLines(content, lines);
  if (span) return highlighting(content, [span]);
  new Notice(citationText.changed());
  return fallback;
}

class FileChoice extends FuzzySuggestModal<string> {
  constructor(
    app: App,
    title: string,
    private readonly paths: readonly string[],
    private readonly choose: (path: string, event: UserEvent) => void,
  ) {
    super(app);
    this.setPlaceholder(title);
  }

  getItems(): string[] {
    return [...this.paths];
  }

  getItemText(path: string): string {
    return path;
  }

  onChooseItem(path: string, event: UserEvent): void {
    this.choose(path, event);
  }
}

export function chooseFile(...choice: ConstructorParameters<typeof FileChoice>): void {
  new FileChoice(...choice).open();
}

/** A tag, or a link target without a note, opens the list of the notes that name it. */
export async function openEntity({ app, search }: Services, entity: string): Promise<void> {
  const paths = await search.notesNaming(entity);
  if (paths.length === 0) new Notice(replies.noNotesNaming({ entity }));
  else
    chooseFile(app, replies.notesNaming({ entity }), paths, (path, event) =>
      showErrors(openLocation(app, { path }, event)),
    );
}
