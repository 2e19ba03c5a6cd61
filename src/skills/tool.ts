import * as z from 'zod/mini';
import { defineTool, described } from '../tools/define';
import { manualOf } from '../tools/on-demand';
import { textOutput, type Tool } from '../tools/tool';
import { instructionsOf, type Skill } from './skill';

const input = z.object({ name: described(z.string(), "As listed under Skills, or a tool's.") });

export const skillTool = (skills: readonly Skill[], tools: readonly Tool[]): Tool =>
  defineTool({
    name: 'skill',
    description: 'Loads the instructions of a skill, or the details of a tool marked (+). Once in a chat is enough.',
    parallel: true,
    input,
    prepare({ name }) {
      const skill = skills.find((each) => each.name === name);
      const tool = tools.find((each) => each.name === name);
      if (!skill && tool) return { summary: name, effects: [], run: async () => textOutput(manualOf(tool)) };
      if (!skill) throw new Error(`There is no such skill. There are: ${skills.map((each) => each.name).join(', ')}.`);
      const sources = skill.folder ? [`${skill.folder}/SKILL.md`] : [];
      return { summary: name, effects: [], run: async () => textOutput(instructionsOf(skill), { sources }) };
    },
  });
