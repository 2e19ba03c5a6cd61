import * as commands from '@codemirror/commands';
import * as language from '@codemirror/language';
import * as state from '@codemirror/state';
import * as view from '@codemirror/view';
import * as highlight from '@lezer/highlight';
import type { PluginManifest } from 'obsidian';
import type { PluginFiles } from '../../build';
import * as obsidian from '../obsidian';
import type { PluginClass, PluginPackage } from '../obsidian/plugin';

type Require = (name: string) => unknown;
type CommonJs = (require: Require, module: object, exports: object) => void;

const supplied: Record<string, unknown> = {
  obsidian,
  '@codemirror/commands': commands,
  '@codemirror/language': language,
  '@codemirror/state': state,
  '@codemirror/view': view,
  '@lezer/highlight': highlight,
};

const withoutNode: Require = (name) => {
  throw new Error(`Cannot find module '${name}'. The page has no Node: all that needs it belongs behind System.`);
};

/** Loads a built plugin as Obsidian does: as CommonJS, with the app's own modules supplied through `require`. */
export function evaluatePlugin(files: PluginFiles, requireOther = withoutNode): PluginPackage {
  const manifest = JSON.parse(files['manifest.json']) as PluginManifest;
  const source = `(function (require, module, exports) {${files['main.js']}\n})\n//# sourceURL=plugin:${manifest.id}`;
  return {
    manifest,
    styles: files['styles.css'],
    evaluate() {
      const module = { exports: {} as { default: PluginClass } };
      (globalThis.eval(source) as CommonJs)((name) => supplied[name] ?? requireOther(name), module, module.exports);
      return module.exports.default;
    },
  };
}
