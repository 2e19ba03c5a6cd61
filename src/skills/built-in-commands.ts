import { commandHint, commandName } from '../i18n/slash-commands';
import { language } from '../i18n/messages';
import type { Command } from './skill';

type Name = keyof typeof commandName;

const PROMPTS: Record<Name, string> = {
  summarize:
    'Sum up what is named below, or else the selection, the attachments or the open note: the main point first, then ' +
    'decisions and open questions, each with its citation. Change nothing.',
  translate:
    'Translate the text below, or else the selection or the open note. Unless a language is named, put Japanese into ' +
    'English and anything else into Japanese. Keep Markdown, links and names as they are. Reply with the translation ' +
    'alone, and change no note.',
  today:
    "Add the text below, word for word, to today's daily note, where such entries go. With no text, open that note. " +
    'Create it first if it does not exist.',
  week:
    'Review the last seven days, or the period named below, from the daily notes and the notes changed then: what was ' +
    'done, what was decided and what is still open, each linked to its note. Answer here, and offer to save it.',
  clip:
    'Fetch the address below and save the page with clip, beside earlier clippings if there are any. Then say in a ' +
    'sentence what it is about. With no address, ask for one.',
  link:
    'Find the notes that the note named below, or else the open note, should link to and does not. List the best few, ' +
    'each with the phrase that would carry the link and a reason. Add links only once the user has chosen.',
};

const TOOLS_NEEDED: [Name, string[]][] = [
  ['today', ['append', 'create', 'open']],
  ['clip', ['fetch', 'clip']],
];

/** Those that a model with only the basic tools lacks for the built-in command in this text. */
export const toolsNeededBy = (text: string): string[] =>
  TOOLS_NEEDED.flatMap(([name, tools]) => (text.includes(PROMPTS[name]) ? tools : []));

/** Under their names in the user's language. A bare command gives the model no other sign of which that is. */
export function builtInCommands(): Command[] {
  const reply = language() === 'ja' ? ' The user reads Japanese.' : '';
  return (Object.keys(PROMPTS) as Name[]).map((key) => ({
    name: commandName[key](),
    alias: key,
    description: commandHint[key](),
    body: PROMPTS[key] + reply,
  }));
}
