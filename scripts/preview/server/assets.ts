import { readFile } from 'node:fs/promises';
import { dirname, extname, join } from 'node:path';
import { bundleScript, bundleStyles } from '../../build';

export interface Asset {
  type: string;
  body: string | Uint8Array;
}

const TYPES: Record<string, string> = {
  '.js': 'text/javascript; charset=utf-8',
  '.mjs': 'text/javascript',
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
  '.svg': 'image/svg+xml',
};

export const typeOf = (path: string): string => TYPES[extname(path).toLowerCase()] ?? 'application/octet-stream';

let built: Promise<{ script: string; styles: string }> | undefined;

/** The page and its script, by path. They are built once for each process. */
export async function pageAssets(token: string): Promise<Map<string, Asset>> {
  built ??= bundleStyles(join(__dirname, '../theme')).then((styles) => ({
    styles,
    script: bundleScript(join(__dirname, '../page/main.ts')),
  }));
  const { script, styles } = await built;
  const html = `<!doctype html><html><head><meta charset="utf-8"><title>Consilience preview</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,"><style>${styles}</style></head>
<body><script src="/host.js?token=${token}"></script></body></html>`;
  return new Map([
    ['/', { type: 'text/html; charset=utf-8', body: html }],
    ['/host.js', { type: 'text/javascript; charset=utf-8', body: script }],
  ]);
}

/** The last three are development packages, so an installed preview shows formulas, diagrams and code as plain text. */
const LIBRARIES: Record<string, [name: string, folder: string]> = {
  pdfjs: ['pdfjs-dist', ''],
  mathjax: ['mathjax', 'es5'],
  mermaid: ['@mermaid-js/tiny', 'dist'],
  prism: ['prismjs', ''],
};

/** The libraries that Obsidian brings along. They ask for their own parts, which therefore cannot carry the token. */
export async function libraryAsset(path: string): Promise<Asset | undefined> {
  const [, library = '', part = ''] = /^\/lib\/(\w+)((?:\/\w[\w.-]*)+)$/.exec(path) ?? [];
  const [name, folder = ''] = (Object.hasOwn(LIBRARIES, library) && LIBRARIES[library]) || [];
  if (!name) return undefined;
  const root = dirname(require.resolve(`${name}/package.json`));
  return { type: typeOf(part), body: await readFile(join(root, folder, part)) };
}
