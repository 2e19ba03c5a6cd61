/** The `obsidian` module as the plugin sees it. What is missing here fails loudly; add it when the plugin needs it. */
export { FileSystemAdapter } from './adapter';
export { App, SecretStorage } from './app';
export * from './controls';
export { Editor } from './editor';
export { Component, debounce, Events } from './events';
export { FileManager } from './file-manager';
export { TAbstractFile, TFile, TFolder } from './file-tree';
export * from './front-matter';
export * from './fuzzy-search';
export { addIcon, getIcon, removeIcon, setIcon } from './icons';
export { Keymap, Scope } from './keymap';
export { WorkspaceLeaf } from './leaf';
export * from './libraries';
export { editorInfoField, editorLivePreviewField, MarkdownView } from './markdown-view';
export { Menu, MenuItem } from './menu';
export { MetadataCache } from './metadata-cache';
export { Modal } from './modal';
export { Notice } from './notice';
export { getLinkpath, normalizePath, parseLinktext } from './paths';
export {
  apiVersion,
  arrayBufferToBase64,
  base64ToArrayBuffer,
  getLanguage,
  htmlToMarkdown,
  loadPdfJs,
  MarkdownRenderer,
  Platform,
  requestUrl,
  requireApiVersion,
  sanitizeHTMLToDom,
} from './platform';
export { Plugin } from './plugin';
export { Setting, SettingGroup } from './setting';
export { PluginSettingTab } from './settings-modal';
export * from './subpath';
export * from './suggest';
export { WorkspaceSidedock, WorkspaceWindow } from './tab-group';
export { setTooltip } from './tooltip';
export { Vault } from './vault';
export { FileView, ItemView, TextFileView, View } from './view';
export { Workspace } from './workspace';
