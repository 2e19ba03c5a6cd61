import type { Library } from '../adapters/library';
import { systemPrompt } from '../agent/prompt';
import type { AgentDeps } from '../agent/turn';
import { pillText, screenActionText } from '../i18n/screen';
import { computerTool } from '../tools/computer';
import { fetchTool } from '../tools/fetch';
import { fileTools } from '../tools/files';
import { knowledgeTools } from '../tools/knowledge';
import { mcpTools } from '../tools/mcp';
import { OBSIDIAN_SKILLS } from '../tools/obsidian-skills';
import { planTools } from '../tools/plan';
import { shellTool } from '../tools/shell';
import { skillTool } from '../tools/skill';
import type { Boundaries } from './services';

/** The tools and the system prompt for a turn. Their order never varies, because they open the cached prefix. */
export function createEquipment(boundaries: Boundaries, library: Library): AgentDeps['equip'] {
  const { system, settings } = boundaries;
  const fetch = fetchTool({
    ...boundaries,
    readableText: async (...page) => (await import('../adapters/web-page')).readableText(...page),
  });
  const standard = [...knowledgeTools(boundaries), ...fileTools(boundaries), fetch, ...planTools];
  const computer = computerTool({
    screen: system.screen,
    labels: { acting: pillText.acting(), waiting: pillText.waiting() },
    actionNames: screenActionText,
    hostTitle: () => activeDocument.title,
  });

  return async (signal) => {
    const [instructions, own, dialect, mcp] = await Promise.all([
      library.instructions(),
      library.skills(),
      system.shell.dialect(),
      mcpTools(boundaries, signal),
    ]);
    const shell = shellTool(boundaries, dialect);
    const skills = [...own, ...OBSIDIAN_SKILLS.filter(({ name }) => !own.some((skill) => skill.name === name))];
    return {
      system: systemPrompt({ instructions, skills }),
      sources: [...(instructions ? [instructions.path] : []), ...own.map(({ folder }) => `${folder}/SKILL.md`)],
      tools: [...standard, shell, skillTool(skills), ...(settings.get().screenControl ? [computer] : []), ...mcp.tools],
      warnings: mcp.warnings,
    };
  };
}
