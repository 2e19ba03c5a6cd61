import { type App, loadMermaid, requireApiVersion } from 'obsidian';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { replies } from '../../i18n/replies';
import { useServices } from '../context';
import { CodeBlock } from './CodeBlock';
import { inertDiagram } from './inert-diagram';
import { useDrawing } from './use-drawing';

interface Mermaid {
  render(id: string, text: string, container: Element): Promise<{ svg: string }>;
}

/** A picture knows none of the page's fonts or variables, so it must be measured in a font that it has. */
const OPTIONS = `%%{init: ${JSON.stringify({ theme: 'default', fontFamily: 'sans-serif', themeVariables: { fontFamily: 'sans-serif' } })}}%%`;

async function drawPicture(source: string): Promise<{ address: string; width: number } | undefined> {
  const diagram = inertDiagram(source);
  if (diagram === undefined) return undefined;
  const mermaid = (await loadMermaid()) as Mermaid;
  // Mermaid looks for its elements in the main window. Left to itself, it also leaves its error messages there.
  const scratch = window.document.body.createDiv('csl-diagram-bench');
  const { svg } = await mermaid
    .render('csl-diagram', `${OPTIONS}\n${diagram}`, scratch)
    .finally(() => scratch.remove());
  // It comes as HTML, and a picture must be XML.
  const root = new DOMParser().parseFromString(svg, 'text/html').querySelector('svg');
  if (!root) return undefined;
  const { width, height } = root.viewBox.baseVal;
  // The language picks the font, and the labels were measured in the page's.
  root.setAttribute('lang', window.document.documentElement.lang);
  root.setAttribute('width', String(width));
  root.setAttribute('height', String(height));
  return { width, address: `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(root))}` };
}

/** From 1.13 on, Obsidian asks once in each vault before it runs Mermaid. Where it keeps the answer is not documented. */
const vaultAllowsMermaid = (app: App): boolean =>
  !requireApiVersion('1.13.0') || app.loadLocalStorage('mermaid-vault-trust') === true;

export function Diagram({ code }: { code: string }): VNode {
  const { app } = useServices();
  const [asked, setAsked] = useState(false);
  if (asked || vaultAllowsMermaid(app)) return <Picture code={code} />;
  return <CodeBlock code={code} info="mermaid" onDraw={() => setAsked(true)} />;
}

/** Shown as an image, in which the browser runs, loads and links nothing. */
function Picture({ code }: { code: string }): VNode {
  const picture = useDrawing(code, drawPicture);
  return (
    <CodeBlock code={code} info="mermaid">
      {picture && (
        <div class="csl-diagram" style={{ '--csl-width': `${picture.width}px` }}>
          <img src={picture.address} width={Math.ceil(picture.width)} alt={replies.diagram()} />
        </div>
      )}
    </CodeBlock>
  );
}
