/** The helpers that Obsidian adds to every window's built-in classes. */

type Realm = Window & typeof globalThis;
type Methods<T> = Record<string, unknown> & ThisType<T>;
type Info = DomElementInfo | string | undefined;
type Attribute = string | number | boolean | null;

const MIGRATED = 'obsidian-window-migrated';

function extend<T extends object>(target: T, members: Methods<T>): void {
  for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(members))) {
    Object.defineProperty(target, name, { ...member, enumerable: false });
  }
}

const documentOf = (node: Node): Document => node.ownerDocument ?? (node as Document);

function fill<T extends Element>(el: T, parent: Node | undefined, info: Info, done?: (el: T) => void): T {
  const {
    cls,
    text,
    attr,
    title,
    prepend,
    parent: given,
    ...rest
  } = typeof info === 'string' ? ({ cls: info } as DomElementInfo) : (info ?? {});
  if (cls) el.setAttribute('class', [cls].flat().join(' '));
  if (text) el.setText(text);
  el.setAttrs({ ...attr, ...(title && { title }) });
  for (const name of ['type', 'value', 'placeholder', 'href'] as const) {
    if (rest[name] !== undefined) el.setAttribute(name, rest[name]);
  }
  done?.(el);
  const into = parent ?? given;
  into?.insertBefore(el, prepend ? into.firstChild : null);
  return el;
}

/** `this` is the parent node, or the window or nothing when they are called as globals. */
function creators(win: Realm): Methods<unknown> {
  const parentIn = (self: unknown): Node | undefined =>
    self && 'nodeType' in (self as object) ? (self as Node) : undefined;
  const create = (self: unknown, tag: string, info: Info, done?: (el: HTMLElement) => void): HTMLElement =>
    fill(documentOf(parentIn(self) ?? win.document).createElement(tag), parentIn(self), info, done);
  return {
    createEl(tag: string, info: Info, done?: () => void) {
      return create(this, tag, info, done);
    },
    createDiv(info: Info, done?: () => void) {
      return create(this, 'div', info, done);
    },
    createSpan(info: Info, done?: () => void) {
      return create(this, 'span', info, done);
    },
  };
}

const nodeMethods: Methods<Node> = {
  get doc() {
    return documentOf(this);
  },
  get win() {
    return documentOf(this).defaultView ?? window;
  },
  detach() {
    this.parentNode?.removeChild(this);
  },
  empty() {
    while (this.lastChild) this.removeChild(this.lastChild);
  },
  appendText(text: string) {
    this.appendChild(this.doc.createTextNode(text));
  },
  setChildrenInPlace(children: Node[]) {
    (this as Element).replaceChildren(...children);
  },
};

const elementMethods: Methods<HTMLElement> = {
  setText(text: string | Node) {
    this.replaceChildren(text);
  },
  addClass(...classes: string[]) {
    this.classList.add(...classes);
  },
  removeClass(...classes: string[]) {
    this.classList.remove(...classes);
  },
  toggleClass(classes: string | string[], on: boolean) {
    for (const name of [classes].flat()) this.classList.toggle(name, !!on);
  },
  hasClass(name: string) {
    return this.classList.contains(name);
  },
  getAttr(name: string) {
    return this.getAttribute(name);
  },
  setAttr(name: string, value: Attribute) {
    if (value === null) this.removeAttribute(name);
    else this.setAttribute(name, String(value));
  },
  setAttrs(values: Record<string, Attribute>) {
    for (const [name, value] of Object.entries(values)) this.setAttr(name, value);
  },
  find(selector: string) {
    return this.querySelector(selector);
  },
  findAll(selector: string) {
    return [...this.querySelectorAll(selector)];
  },
  isShown() {
    return !!this.offsetParent;
  },
  show() {
    this.toggle(true);
  },
  hide() {
    this.toggle(false);
  },
  toggle(shown: boolean) {
    this.style.display = shown ? '' : 'none';
  },
  getCssPropertyValue(name: string) {
    return this.win.getComputedStyle(this).getPropertyValue(name).trim();
  },
  setCssStyles(styles: object) {
    Object.assign(this.style, styles);
  },
  setCssProps(props: Record<string, string>) {
    for (const [name, value] of Object.entries(props)) this.style.setProperty(name, value);
  },
  trigger(type: string) {
    this.dispatchEvent(new Event(type, { bubbles: true }));
  },
  onWindowMigrated(listener: (win: Window) => void) {
    const notify = (): void => listener(this.win);
    this.addEventListener(MIGRATED, notify);
    return () => this.removeEventListener(MIGRATED, notify);
  },
};

export function announceMigration(root: HTMLElement): void {
  for (const el of [root, ...root.querySelectorAll('*')]) el.dispatchEvent(new Event(MIGRATED));
}

/** `globals` differs from `win` only where a DOM is emulated in Node. */
export function installDomHelpers(win: Realm, globals: typeof globalThis = win): void {
  extend(win.Node.prototype, { ...creators(win) });
  extend(win.Node.prototype, nodeMethods);
  extend(win.Element.prototype as HTMLElement, elementMethods);
  extend(win.UIEvent.prototype, {
    get win() {
      return (this as UIEvent).view ?? win;
    },
    get doc() {
      return (this as UIEvent).win.document;
    },
  });
  extend<unknown[]>(globals.Array.prototype, {
    contains(item: unknown) {
      return this.includes(item);
    },
    remove(item: unknown) {
      while (this.includes(item)) this.splice(this.indexOf(item), 1);
    },
  });
  extend(globals.String.prototype, {
    contains(part: string) {
      return this.includes(part);
    },
  });
  for (const target of new Set([win, globals])) {
    extend(target, {
      ...creators(win),
      createFragment: () => win.document.createDocumentFragment(),
      sleep: (ms: number) => new Promise((resolve) => win.setTimeout(resolve, ms)),
    });
  }
  const activate = (): unknown => Object.assign(globalThis, { activeWindow: win, activeDocument: win.document });
  for (const type of ['focus', 'pointerdown', 'keydown']) win.addEventListener(type, activate, true);
  activate();
}
