/** The parts of the API that are free functions, and so have no App to ask. */
import moment from 'moment';
import 'moment/locale/ja';
import { minAppVersion } from '../../../manifest.json';
import type { Host } from './app';
import type { Keymap } from './keymap';

// Loading a locale also chooses it.
moment.locale('en');

let current: { host: Host; keymap: Keymap } | undefined;

export function useHost(host: Host, keymap: Keymap): void {
  current = { host, keymap };
  moment.locale(getLanguage());
}

export const currentKeymap = (): Keymap | undefined => current?.keymap;
export const getLanguage = (): string => current?.host.language ?? 'en';
export const loadPdfJs = async (): Promise<unknown> => current?.host.loadPdfJs();

export const requireApiVersion = (version: string): boolean =>
  (current?.host.apiVersion ?? minAppVersion).localeCompare(version, 'en', { numeric: true }) >= 0;

export const isMacOS = (): boolean => /Macintosh|darwin/.test(window.navigator.userAgent);

export function arrayBufferToBase64(buffer: ArrayBuffer): string {
  return btoa(Array.from(new Uint8Array(buffer), (byte) => String.fromCharCode(byte)).join(''));
}

const refused = (name: string, reason: string) => (): never => {
  throw new Error(`${name} is refused by the preview host: ${reason}`);
};

export const MarkdownRenderer = {
  render: refused('MarkdownRenderer.render', "in Obsidian it runs other plugins' code blocks and loads remote images."),
};
export const sanitizeHTMLToDom = refused('sanitizeHTMLToDom', 'in Obsidian its result loads remote images.');
export const requestUrl = refused('requestUrl', 'it cannot be stopped and follows any redirect. Use System.');

export const Platform = {
  get isMacOS(): boolean {
    return isMacOS();
  },
};
