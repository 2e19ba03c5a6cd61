import type { ActiveContent } from '../vault/vault';

const LOADING = /^(src|srcset|imagesrcset|poster|data|background|(xlink:)?href)$/;
const EMBEDS_A_PAGE = /^(iframe|frame|object|embed|webview)$/;

/** A browser skips blanks and control characters in an address, and reads `\` as `/`. */
export const isRemote = (address: string): boolean =>
  /^(?!data:|app:)([a-z][a-z\d+.-]+:|[\\/]{2})/i.test(address.replace(/[\s\p{Cc}]/gu, ''));

/** A stylesheet with any escape counts as remote, since escapes can hide `url` or the address. */
export function addCss(css: string, found: ActiveContent): void {
  const addresses = css.matchAll(/(?:url|src|image-set)\(([^)]*)|@import([^;]*)/gi);
  const parts = [...addresses].flatMap(([, inner, imported]) => (inner ?? imported ?? '').split(/["'(]/));
  found.remotes.push(...parts.filter(isRemote), ...(/\\/.test(css) && /\(|@/.test(css) ? [css] : []));
}

/** `DOMParser` loads and runs nothing. Inside a template, it keeps tags that are invalid in their position. */
export function addHtml(html: string, found: ActiveContent, addCode: (code: string) => void): void {
  if (!/=|<(script|style|code)/i.test(html)) return;
  const visit = (root: ParentNode): void => {
    for (const element of Array.from(root.querySelectorAll('*'))) {
      const { localName: tag, textContent: text } = element;
      if (tag === 'template' && 'content' in element) visit(element.content as ParentNode);
      if (tag === 'script') found.scripts.push(element.outerHTML);
      if (tag === 'style') addCss(text, found);
      if (tag === 'code') addCode(text);
      if (tag === 'meta' && element.hasAttribute('http-equiv')) found.remotes.push(element.outerHTML);
      for (const { name, value } of Array.from(element.attributes)) addAttribute(tag, name, value, found);
    }
  };
  visit(new DOMParser().parseFromString(`<template>${html}`, 'text/html'));
}

function addAttribute(tag: string, name: string, value: string, found: ActiveContent): void {
  const scheme = /^[a-z]+:/i.exec(value.replace(/[\s\p{Cc}]/gu, ''))?.[0].toLowerCase();
  const holdsPage = name === 'srcdoc' || (EMBEDS_A_PAGE.test(tag) && scheme === 'data:');
  if (/^on[a-z]/.test(name) || holdsPage || scheme === 'javascript:') found.scripts.push(value);
  else if (!LOADING.test(name)) addCss(name === 'style' || /url\(/i.test(value) ? value : '', found);
  else if (tag !== 'a' && [value, ...(name.endsWith('srcset') ? value.split(',') : [])].some(isRemote))
    found.remotes.push(value);
}
