import type { FuzzyMatch } from 'obsidian';
import type { App } from './app';
import { prepareFuzzySearch, renderResults, sortSearchResults } from './fuzzy-search';
import type { Scope } from './keymap';
import { Modal } from './modal';

type Choice = MouseEvent | KeyboardEvent;

interface Suggester<T> {
  limit: number;
  getSuggestions(query: string): T[] | Promise<T[]>;
  renderSuggestion(value: T, el: HTMLElement): void;
  selectSuggestion(value: T, event: Choice): void;
}

class SuggestionList<T> {
  private rows: { value: T; el: HTMLElement }[] = [];
  private index = 0;

  constructor(
    private readonly owner: Suggester<T>,
    private readonly el: HTMLElement,
    scope: Scope,
  ) {
    const on = (key: string, act: (event: KeyboardEvent) => void): unknown =>
      scope.register(key === 'Enter' ? null : [], key, (event) => event.isComposing || (act(event), false));
    on('ArrowDown', () => this.select(this.index + 1));
    on('ArrowUp', () => this.select(this.index - 1));
    on('Enter', (event) => this.choose(event));
    el.addEventListener('mousedown', (event) => event.preventDefault());
  }

  /** Resolves to whether there is anything to choose. */
  async update(query: string): Promise<boolean> {
    const values = await this.owner.getSuggestions(query);
    this.el.empty();
    this.rows = values.slice(0, this.owner.limit || undefined).map((value, index) => {
      const el = this.el.createDiv({ cls: 'suggestion-item', attr: { role: 'option' } });
      el.addEventListener('pointermove', () => this.select(index));
      el.addEventListener('click', (event) => this.owner.selectSuggestion(value, event));
      this.owner.renderSuggestion(value, el);
      return { value, el };
    });
    this.select(0);
    return this.rows.length > 0;
  }

  choose(event: Choice): void {
    const row = this.rows[this.index];
    if (row) this.owner.selectSuggestion(row.value, event);
  }

  private select(index: number): void {
    this.rows[this.index]?.el.removeClass('is-selected');
    this.index = (index + this.rows.length) % this.rows.length;
    this.rows[this.index]?.el.addClass('is-selected');
    this.rows[this.index]?.el.scrollIntoView({ block: 'nearest' });
  }
}

abstract class SuggestModal<T> extends Modal {
  limit = 100;
  emptyStateText = 'No results found.';
  readonly inputEl = createEl('input', { cls: 'prompt-input', type: 'text' });
  readonly resultContainerEl = createDiv({ cls: 'prompt-results', attr: { role: 'listbox' } });
  private readonly _list = new SuggestionList<T>(this, this.resultContainerEl, this.scope);

  constructor(app: App) {
    super(app);
    this.modalEl.className = 'prompt';
    this.modalEl.empty();
    this.modalEl.createDiv('prompt-input-container').append(this.inputEl);
    this.modalEl.append(this.resultContainerEl);
    this.inputEl.addEventListener('input', () => {
      void this._list.update(this.inputEl.value).then((any) => any || this.onNoSuggestion());
    });
  }

  abstract getSuggestions(query: string): T[] | Promise<T[]>;
  abstract renderSuggestion(value: T, el: HTMLElement): void;
  abstract onChooseSuggestion(value: T, event: Choice): void;

  override onOpen(): void {
    this.inputEl.value = '';
    this.inputEl.trigger('input');
  }

  setPlaceholder(text: string): void {
    this.inputEl.placeholder = text;
  }
  onNoSuggestion(): void {
    this.resultContainerEl.createDiv({ cls: 'suggestion-empty', text: this.emptyStateText });
  }

  /** As in Obsidian, `onClose` runs before the choice is reported. */
  selectSuggestion(value: T, event: Choice): void {
    this.close();
    this.onChooseSuggestion(value, event);
  }
}

export abstract class FuzzySuggestModal<T> extends SuggestModal<FuzzyMatch<T>> {
  abstract getItems(): T[];
  abstract getItemText(item: T): string;
  abstract onChooseItem(item: T, event: Choice): void;

  getSuggestions(query: string): FuzzyMatch<T>[] {
    const search = prepareFuzzySearch(query);
    const found = this.getItems().flatMap((item) => {
      const match = search(this.getItemText(item));
      return match ? [{ item, match }] : [];
    });
    sortSearchResults(found);
    return found;
  }

  renderSuggestion({ item, match }: FuzzyMatch<T>, el: HTMLElement): void {
    renderResults(el, this.getItemText(item), match);
  }
  onChooseSuggestion({ item }: FuzzyMatch<T>, event: Choice): void {
    this.onChooseItem(item, event);
  }
}
