import markdownIt from 'markdown-it';
import { getFrontMatterInfo } from './front-matter';
import { parseNote } from './parse-note';

// Images are left out, since the preview loads nothing from the web.
const markdown = markdownIt({ breaks: true }).disable('image');

/** A note drawn as blocks. A highlight takes the whole block, the coarser reading of what Obsidian may do. */
export class ReadingView {
  readonly el: HTMLElement;
  private blocks: { el: HTMLElement; lines: [number, number] }[] = [];

  constructor(parent: HTMLElement) {
    this.el = parent.createDiv({ cls: 'markdown-reading-view', attr: { hidden: true } });
    this.el.addEventListener('click', (event) => event.preventDefault());
  }

  draw(text: string): void {
    const { contentStart } = getFrontMatterInfo(text);
    // The properties' lines stay, empty, so that the blocks keep their line numbers.
    const tokens = markdown.parse(text.slice(0, contentStart).replace(/.+/g, '') + text.slice(contentStart), {});
    const starts = tokens.flatMap(({ level, map }, at) => (level === 0 && map ? [{ at, lines: map }] : []));
    this.el.empty();
    this.blocks = starts.map(({ at, lines }, index) => {
      const html = markdown.renderer.render(tokens.slice(at, starts[index + 1]?.at), markdown.options, {});
      const el = this.el.createDiv();
      el.append(...new DOMParser().parseFromString(html, 'text/html').body.childNodes);
      return { el, lines };
    });
    this.drawProperties(parseNote(text.slice(0, contentStart)).frontmatter);
  }

  /** They are no block, so a highlight of their lines shows nothing. */
  private drawProperties(properties?: Record<string, unknown>): void {
    if (!properties) return;
    const el = this.el.createDiv({ cls: 'metadata-container' });
    this.el.prepend(el);
    for (const [name, value] of Object.entries(properties)) {
      const items = [value ?? ''].flat().map((item) => (typeof item === 'string' ? item : JSON.stringify(item)));
      el.createDiv({ cls: 'metadata-property-key', text: name });
      el.createDiv({ text: items.join(', ') });
    }
  }

  highlight(first: number, last: number): void {
    for (const { el, lines } of this.blocks) el.toggleClass('is-flashing', lines[0] <= last && lines[1] > first);
    this.el.querySelector('.is-flashing')?.scrollIntoView({ block: 'center' });
  }
}
