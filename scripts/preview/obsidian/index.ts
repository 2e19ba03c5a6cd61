/** The `obsidian` module as the plugin sees it. What is missing here fails loudly; add it when the plugin needs it. */
export { default as moment } from 'moment';
export { FileSystemAdapter } from './adapter';
export { Component, debounce } from './events';
export { TFile, TFolder } from './file-tree';
export { getAllTags, getFrontMatterInfo, parseFrontMatterAliases, parseYaml } from './front-matter';
export { setIcon } from './icons';
export { Keymap, Scope } from './keymap';
export { finishRenderMath, loadMathJax, loadMermaid, loadPrism, renderMath } from './libraries';
export { editorInfoField, MarkdownView } from './markdown-view';
export { Modal } from './modal';
export { Notice } from './notice';
export { normalizePath, parseLinktext } from './paths';
export {
  arrayBufferToBase64,
  getLanguage,
  loadPdfJs,
  MarkdownRenderer,
  requestUrl,
  requireApiVersion,
  sanitizeHTMLToDom,
  Platform,
} from './platform';
export { Plugin } from './plugin';
export { Setting, SettingGroup } from './setting';
export { PluginSettingTab } from './settings-modal';
export { resolveSubpath } from './subpath';
export { FuzzySuggestModal } from './suggest';
export { Vault } from './vault';
export { FileView, ItemView } from './view';
