/** Helpers that every feature may import. */
const BASICS = ['paths', 'platform', 'text'];

/** For each folder of `src`, the others that it may import. A row may name only rows above it, so there is no cycle. */
export const FOLDERS = checkedOrder({
  paths: [],
  platform: ['paths'],
  text: [],
  i18n: ['platform'],
  ...withBasics({
    diff: '',
    markdown: 'diff',
    merge: 'diff markdown',
    claims: 'markdown',
    network: '',
    media: '',
    model: 'network media',
    settings: 'model',
    vault: 'diff markdown',
    privacy: 'diff markdown settings vault',
    'vault-map': 'markdown vault privacy',
    identity: 'i18n settings vault privacy',
    undo: 'diff markdown merge settings vault privacy',
    permissions: 'diff markdown vault',
    tools: 'diff media model vault undo permissions',
    citations: 'diff markdown claims vault tools',
    files: 'diff markdown merge media vault privacy identity permissions tools',
    review: 'diff merge vault permissions tools files',
    tasks: 'markdown vault tools files',
    query: 'markdown vault privacy tools files tasks',
    planted: 'diff settings vault privacy undo permissions files',
    web: 'markdown network media vault undo permissions tools',
    'move-text': 'diff markdown vault permissions tools files web',
    workspace: 'diff markdown vault privacy undo permissions tools files planted',
    learnings: 'diff markdown claims vault permissions tools files planted',
    search: 'markdown network media settings vault privacy tools files planted learnings',
    skills: 'i18n markdown settings vault tools planted',
    shell: 'vault privacy undo permissions tools files planted web',
    mcp: 'i18n network media settings vault privacy undo permissions tools files planted web skills shell',
    screen: 'tools',
    chat: 'diff markdown media model settings vault privacy undo permissions tools citations web search',
    history: 'diff model vault privacy undo tools web chat',
    agent: `planted diff markdown media model settings vault privacy undo permissions tools citations files review learnings search skills
      chat`,
    ui: `claims learnings i18n diff markdown media model settings vault privacy undo permissions tools citations planted web search skills shell mcp
      screen chat history tasks`,
    plugin: `move-text workspace i18n vault-map network media model settings vault identity undo tools files planted web learnings search skills
      shell mcp screen chat history agent ui query tasks`,
    'main.ts': 'i18n ui plugin',
  }),
});

function withBasics(rows) {
  return Object.fromEntries(
    Object.entries(rows).map(([folder, names]) => [folder, [...BASICS, ...(names.match(/\S+/g) ?? [])]]),
  );
}

export function checkedOrder(table) {
  const above = new Set();
  for (const [folder, allowed] of Object.entries(table)) {
    const below = allowed.find((name) => !above.has(name));
    if (below) throw new Error(`${folder} may not import ${below}, which is not above it in the table of folders.`);
    above.add(folder);
  }
  return table;
}
