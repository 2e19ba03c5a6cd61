/** Views whose code, and the services, load only when one is first drawn. */
import {
  type App,
  ItemView,
  type Modifier,
  type Plugin,
  Scope,
  type ViewStateResult,
  type WorkspaceLeaf,
} from 'obsidian';
import type { FunctionComponent } from 'preact';
import type { LazyServices } from '../services';
import { showErrors } from './show-errors';

export interface ViewProps<State = object> {
  state: State;
  element: HTMLElement;
  close: () => void;
}

interface LazyView<State> {
  type: string;
  icon: string;
  class?: string;
  title: (state: State | undefined) => string;
  /** For a view that shows what its state names. It is stored with the workspace, so it can be anything. */
  isState?: (state: unknown) => state is State;
  /** Keys that Obsidian's hotkeys leave to the view. */
  keys?: [Modifier[], string][];
  load: (state: State) => Promise<FunctionComponent<ViewProps<State>>>;
}

export function registerLazyView<State extends object>(
  plugin: Plugin,
  services: LazyServices,
  view: LazyView<State>,
): void {
  class View extends ItemView {
    private shown?: State;
    private unmount?: () => void;

    constructor(leaf: WorkspaceLeaf) {
      super(leaf);
      if (!view.keys) return;
      this.scope = new Scope(this.app.scope);
      for (const [modifiers, key] of view.keys) this.scope.register(modifiers, key, () => true);
    }

    override getViewType(): string {
      return view.type;
    }

    override getDisplayText(): string {
      return view.title(this.shown);
    }

    override getIcon(): string {
      return view.icon;
    }

    override getState(): Record<string, unknown> {
      return { ...this.shown };
    }

    override setState(state: unknown, result: ViewStateResult): Promise<void> {
      if (view.isState?.(state)) this.show(state);
      return super.setState(state, result);
    }

    override onOpen(): Promise<void> {
      if (!view.isState) this.show({} as State);
      return Promise.resolve();
    }

    override onClose(): Promise<void> {
      this.shown = undefined;
      this.unmount?.();
      return Promise.resolve();
    }

    /** Not awaited: the layout waits for its views, and the services wait for the layout. */
    private show(state: State): void {
      this.shown = state;
      if (view.class) this.contentEl.addClass(view.class);
      const draw = async (): Promise<void> => {
        const [Content, { mountView }, ready] = await Promise.all([view.load(state), import('../context'), services()]);
        const props = { state, element: this.contentEl, close: () => this.leaf.detach() };
        if (this.shown === state) this.unmount = mountView(ready, Content, props);
      };
      this.app.workspace.onLayoutReady(() => showErrors(draw()));
    }
  }
  plugin.registerView(view.type, (leaf) => new View(leaf));
}

async function reveal({ workspace }: App, type: string): Promise<void> {
  let [leaf] = workspace.getLeavesOfType(type);
  if (!leaf) {
    leaf = workspace.getRightLeaf(false) ?? workspace.getLeaf('tab');
    await leaf.setViewState({ type });
  }
  await workspace.revealLeaf(leaf);
}

/** A view of the sidebar that keeps no state, and the command that shows it. */
export function registerSideView(
  plugin: Plugin,
  services: LazyServices,
  { command, ...view }: LazyView<object> & { command: { id: string; name: string } },
): void {
  registerLazyView(plugin, services, view);
  plugin.addCommand({ ...command, icon: view.icon, callback: () => showErrors(reveal(plugin.app, view.type)) });
}
