import type { MenuPositionDef } from 'obsidian';
import { Component } from './events';
import { setIcon } from './icons';
import { Scope } from './keymap';
import { currentKeymap } from './platform';
import { placeAt } from './tooltip';

class MenuItem {
  readonly dom = createDiv({ cls: 'menu-item tappable', attr: { role: 'menuitem' } });
  private readonly iconEl = this.dom.createDiv('menu-item-icon');
  private readonly titleEl = this.dom.createDiv('menu-item-title');
  private action?: (event: MouseEvent) => unknown;

  constructor(menu: Menu) {
    this.dom.addEventListener('click', (event) => {
      this.action?.(event);
      menu.hide();
    });
  }

  setTitle(title: string | DocumentFragment): this {
    this.titleEl.setText(title);
    return this;
  }
  setIcon(icon: string): this {
    setIcon(this.iconEl, icon);
    return this;
  }
  setSection(section: string): this {
    this.dom.setAttr('data-section', section);
    return this;
  }
  onClick(action: (event: MouseEvent) => unknown): this {
    this.action = action;
    return this;
  }
}

export class Menu extends Component {
  readonly dom = createDiv({ cls: 'menu', attr: { role: 'menu' } });

  addItem(build: (item: MenuItem) => unknown): this {
    const item = new MenuItem(this);
    item.dom.addEventListener('pointerenter', () => this.select(item.dom));
    this.dom.append(item.dom);
    build(item);
    return this;
  }
  hide(): this {
    this.unload();
    return this;
  }
  close(): void {
    this.hide();
  }
  showAtMouseEvent(event: MouseEvent): this {
    return this.showAtPosition({ x: event.clientX, y: event.clientY }, event.doc);
  }

  showAtPosition({ x, y, left }: MenuPositionDef, doc = activeDocument): this {
    if (!this.dom.firstChild) return this;
    const { offsetWidth, offsetHeight } = doc.body.appendChild(this.dom);
    placeAt(this.dom, left ? x - offsetWidth : x, y + offsetHeight > doc.win.innerHeight ? y - offsetHeight : y);
    this.load();
    return this;
  }

  override onload(): void {
    const scope = new Scope();
    const keys = {
      Escape: () => this.hide(),
      ArrowDown: () => this.step(1),
      ArrowUp: () => this.step(-1),
      Enter: () => this.dom.querySelector<HTMLElement>('.selected')?.click(),
    };
    for (const [key, act] of Object.entries(keys)) scope.register([], key, () => (act(), false));
    currentKeymap()?.pushScope(scope);
    this.register(() => currentKeymap()?.popScope(scope));
    this.register(() => this.dom.remove());
    this.registerDomEvent(
      this.dom.win,
      'pointerdown',
      ({ target }) => this.dom.contains(target as Node) || this.hide(),
      { capture: true },
    );
  }

  private step(by: 1 | -1): void {
    const items = this.dom.findAll('.menu-item');
    const index = items.findIndex((item) => item.hasClass('selected'));
    this.select(items.at(index < 0 && by < 0 ? -1 : (index + by) % items.length));
  }

  private select(chosen: HTMLElement | undefined): void {
    for (const item of this.dom.findAll('.menu-item')) item.toggleClass('selected', item === chosen);
  }
}
