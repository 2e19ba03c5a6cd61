import * as z from 'zod/mini';
import { defineTool, described } from '../tools/define';
import { textOutput, type Tool } from '../tools/tool';
import type { Skill } from './skill';

const input = z.object({ name: described(z.string(), 'As listed under Skills.') });

export const skillTool = (skills: readonly Skill[]): Tool =>
  defineTool({
    name: 'skill',
    description: 'Loads the instructions of a skill. Once in a chat is enough.',
    parallel: true,
    input,
    prepare({ name }) {
      const skill = skills.find((each) => each.name === name);
      if (!skill) throw new Error(`There is no such skill. There are: ${skills.map((each) => each.name).join(', ')}.`);
      const where = skill.folder ? `\n\nPaths in this skill are relative to ${skill.folder}/.` : '';
      const sources = skill.folder ? [`${skill.folder}/SKILL.md`] : [];
      return { summary: name, effects: [], run: async () => textOutput(skill.body + where, { sources }) };
    },
  });
