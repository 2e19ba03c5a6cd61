import { Notice } from 'obsidian';
import { planTools } from '../agent/plan-tools';
import { systemPrompt } from '../agent/prompt';
import { researchTool } from '../agent/sub-run';
import type { AgentDeps } from '../agent/turn';
import { plansEdits } from '../files/edit-tool';
import type { Chats } from '../chat/chats';
import { fileTools } from '../files/tools';
import { historyTool } from '../history/tool';
import { pillText, screenActionText, screenRemedyFor } from '../i18n/screen';
import { learnTool } from '../learnings/tool';
import { mcpTools } from '../mcp/tools';
import { moveTextTools } from '../move-text/tools';
import { queryTool, withBaseResults } from '../query/tool';
import { computerTool } from '../screen/tool';
import { graphTool } from '../search/tools/graph';
import { searchTool } from '../search/tools/search';
import { shellTool } from '../shell/tool';
import type { UserPrompts } from '../skills/obsidian/user-prompts';
import { skillTool } from '../skills/tool';
import { completeTaskTool } from '../tasks/tool';
import { declared } from '../tools/on-demand';
import { type Tool } from '../tools/tool';
import { FetchedPages } from '../web/pages';
import { fetchTool } from '../web/tool';
import { openTool } from '../workspace/open';
import { paletteTool } from '../workspace/palette';
import type { PluginDeps } from './deps';

/** Long enough to read the way to a system setting. */
const REMEDY_MS = 20_000;

async function shellTools(deps: PluginDeps): Promise<Tool[]> {
  const { files, shell, web } = deps.system;
  return shell ? [shellTool({ ...deps, system: { files, shell, web } }, await shell.dialect())] : [];
}

/** The tools and the system prompt for a turn. Their order never varies, because they open the cached prefix. */
export function createToolLoader(deps: PluginDeps, prompts: UserPrompts, chats: Chats): AgentDeps['loadTools'] {
  const { search, system, settings, vault } = deps;
  const pages = new FetchedPages();
  const fetch = fetchTool({
    ...deps,
    pages,
    readableText: async (...page) => (await import('../web/page')).readableText(...page),
  });
  const standard = [
    searchTool(search, vault),
    graphTool(search),
    learnTool(deps),
    ...fileTools(deps).map((tool) => (tool.name === 'read' ? withBaseResults(vault, tool) : tool)),
    queryTool(vault),
    plansEdits(vault, completeTaskTool),
    ...moveTextTools(vault, pages),
    openTool(deps),
    paletteTool(deps),
    fetch,
    historyTool({ ...deps, chats }),
    researchTool,
    ...planTools,
  ];
  const computer =
    system.screen &&
    computerTool({
      screen: system.screen,
      labels: { acting: pillText.acting(), waiting: pillText.waiting() },
      actionNames: screenActionText,
      onUnavailable: (problems) => void new Notice(screenRemedyFor(problems), REMEDY_MS),
      hostTitle: () => activeDocument.title,
    });

  return async (signal) => {
    const [instructions, skills, shell, mcp] = await Promise.all([
      prompts.instructions(),
      prompts.skills(),
      shellTools(deps),
      mcpTools(deps, signal),
    ]);
    return {
      system: systemPrompt({ instructions, skills }),
      instructions,
      sources: [
        ...(instructions ? [instructions.path] : []),
        ...skills.flatMap(({ folder }) => (folder ? `${folder}/SKILL.md` : [])),
      ],
      tools: [
        ...standard.map(declared),
        ...shell,
        skillTool(skills, standard),
        ...(computer && settings.get().screenControl ? [computer] : []),
        ...mcp.tools,
      ],
      warnings: mcp.warnings,
    };
  };
}
