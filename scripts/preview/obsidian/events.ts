type Listener = (...data: never[]) => unknown;

export interface EventRef {
  source: Events;
  name: string;
  listener: Listener;
  context: unknown;
}

/** Runs a plugin's code so that its failure is reported as uncaught without stopping the host. */
export function isolated(work: () => unknown): void {
  try {
    work();
  } catch (error) {
    window.setTimeout(() => {
      throw error;
    });
  }
}

export class Events {
  private _refs: EventRef[] = [];

  on(name: string, listener: Listener, context?: unknown): EventRef {
    const ref = { source: this, name, listener, context };
    this._refs = [...this._refs, ref];
    return ref;
  }

  offref(ref: EventRef): void {
    this._refs = this._refs.filter((other) => other !== ref);
  }

  trigger(name: string, ...data: unknown[]): void {
    for (const ref of this._refs) {
      if (ref.name === name) isolated(() => Reflect.apply(ref.listener, ref.context, data));
    }
  }
}

// Private names start with an underscore so that a plugin's subclass does not overwrite them by chance.
export class Component {
  private _loaded = false;
  private readonly _children: Component[] = [];
  private readonly _cleanups: (() => unknown)[] = [];

  /** Returns what `onload` returns, so that a plugin's can be awaited. */
  load(): unknown {
    if (this._loaded) return undefined;
    this._loaded = true;
    const loading = this.onload();
    for (const child of [...this._children]) child.load();
    return loading;
  }

  unload(): void {
    if (!this._loaded) return;
    this._loaded = false;
    for (const child of this._children.splice(0).reverse()) child.unload();
    for (const cleanup of this._cleanups.splice(0).reverse()) cleanup();
    this.onunload();
  }

  onload(): unknown {
    return undefined;
  }

  onunload(): void {}

  addChild<T extends Component>(child: T): T {
    this._children.push(child);
    if (this._loaded) child.load();
    return child;
  }

  removeChild<T extends Component>(child: T): T {
    this._children.remove(child);
    child.unload();
    return child;
  }

  register(cleanup: () => unknown): void {
    this._cleanups.push(cleanup);
  }

  registerEvent(ref: EventRef): void {
    this.register(() => ref.source.offref(ref));
  }

  registerDomEvent(
    target: EventTarget,
    type: string,
    listener: EventListener,
    options?: AddEventListenerOptions,
  ): void {
    target.addEventListener(type, listener, options);
    this.register(() => target.removeEventListener(type, listener, options));
  }
}

export interface Debouncer<Args extends unknown[]> {
  (...args: Args): void;
  cancel(): void;
  run(): void;
}

export function debounce<Args extends unknown[]>(
  work: (...args: Args) => unknown,
  ms = 0,
  reset = false,
): Debouncer<Args> {
  let pending: { timer: number; args: Args } | undefined;
  const cancel = (): void => {
    window.clearTimeout(pending?.timer);
    pending = undefined;
  };
  const run = (): void => {
    const args = pending?.args;
    cancel();
    if (args) work(...args);
  };
  const request = (...args: Args): void => {
    if (reset) cancel();
    pending = { timer: pending?.timer ?? window.setTimeout(run, ms), args };
  };
  return Object.assign(request, { cancel, run });
}
