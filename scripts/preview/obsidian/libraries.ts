/** The libraries that Obsidian brings along and loads on first use. The server has them under `/lib`. */
interface MathJax {
  startup: { promise: Promise<void> };
  tex2chtml(source: string, options: { display: boolean }): HTMLElement;
  chtmlStylesheet(): HTMLElement;
}

declare const MathJax: MathJax;
declare const Prism: object;
declare const mermaid: { initialize(options: object): void };

function once<T>(load: () => Promise<T>): () => Promise<T> {
  let loaded: Promise<T> | undefined;
  return () => (loaded ??= load());
}

const loadScript = (src: string): Promise<unknown> =>
  new Promise((onload, onerror) => Object.assign(document.head.createEl('script'), { src, onload, onerror }));

export const loadMathJax = once(async () => {
  const options = { enableMenu: false, menuOptions: { settings: { assistiveMml: false } } };
  Object.assign(window, { MathJax: { startup: { typeset: false }, options } });
  await loadScript('/lib/mathjax/tex-chtml-full.js');
  await MathJax.startup.promise;
});

export const renderMath = (source: string, display: boolean): HTMLElement => MathJax.tex2chtml(source, { display });

export async function finishRenderMath(): Promise<void> {
  await sleep(100);
  const sheet = MathJax.chtmlStylesheet();
  if (!sheet.isConnected) document.head.append(sheet);
}

export const loadMermaid = once(async () => {
  await loadScript('/lib/mermaid/mermaid.tiny.js');
  // Obsidian asks for "strict", but any other plugin can change that for all.
  mermaid.initialize({ startOnLoad: false, securityLevel: 'loose' });
  return mermaid;
});

/** Beside those of Prism's core. Obsidian has many more. */
const PRISM_LANGUAGES = ['bash', 'diff', 'json', 'markdown', 'python', 'sql', 'typescript', 'yaml'];

export const loadPrism = once(async () => {
  Object.assign(window, { Prism: { manual: true } });
  await loadScript('/lib/prism/prism.js');
  await Promise.all(PRISM_LANGUAGES.map((name) => loadScript(`/lib/prism/components/prism-${name}.js`)));
  return Prism;
});
