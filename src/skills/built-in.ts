import { BASES, OTHER_QUERIES } from './querying';
import type { Skill } from './skill';

const MARKDOWN = `Properties are YAML between two --- lines at the very top. tags and aliases are lists, and a tag has no #. Quote a link: related: "[[Note]]". Write dates as 2027-03-31 and times as 2027-03-31T14:00. Reuse the property names that the vault already has.

Links: [[Note]], [[Folder/Note|label]], [[Note#Heading]], [[Note#^block-id]], [[Paper.pdf#page=3]]. Any file but a note needs its extension. An alias does not resolve by itself, so write [[Note|alias]]. In a table, write the bar as \\|. A ! in front embeds: ![[photo.png|300]]. Give a paragraph a block id by ending it with " ^block-id" (Latin letters, digits and dashes).

Tags: #tag and #parent/child. No spaces, and not only digits.

Callouts:
> [!tip]- Optional title
> Text. A - after the type starts it folded, a + open.
Types: note, abstract, info, todo, tip, success, question, warning, failure, danger, bug, example, quote.

Also: - [ ] task, - [x] done, ==highlight==, %%comment%%, $x^2$, footnotes [^1], and mermaid code blocks.

File names cannot hold \\ / : * ? " < > |, and # ^ [ ] break links to them.`;

const CANVAS = `A .canvas file is JSON: {"nodes": [...], "edges": [...]}.

Every node has a unique string id, a type, and whole numbers x, y, width and height. x grows to the right and y downwards; x and y are the top left corner. Later nodes lie on top, so put groups first.
- "text": text (Markdown)
- "file": file (the path in the vault, with its extension), and optionally subpath ("#Heading")
- "link": url. It loads the page when the canvas opens, so the user is asked first.
- "group": optionally label. A node belongs to a group by lying inside it.

Every edge has a unique id, fromNode and toNode, and optionally fromSide and toSide (top, right, bottom, left), fromEnd and toEnd (none, arrow) and label.

Nodes and edges may have a color: "1" red, "2" orange, "3" yellow, "4" green, "5" cyan, "6" purple, or "#rrggbb".

About 260 by 120 suits a sentence and 400 by 400 a note. Leave 60 between nodes. When you change a canvas, keep its ids, positions and any fields that you do not know.`;

const DAILY_NOTES = `A daily note is an ordinary note named after its date, by default YYYY-MM-DD.md. <vault_map> says where this vault keeps them and how it names them. Take today's date from the latest <app_note>.

The date in a daily note's name is the day that it is about; its modification time is not. For a review, list the days in question, read them all in one reply, and say which days have no note. Link each point to its day. Put a review beside earlier ones, or else beside the daily notes. List open tasks as plain bullets, since copied checkboxes would count twice in task queries.

To add to one, call append with day, and with heading if the vault's daily notes have one for such entries. It makes a missing note by the vault's settings and template, as create with day does. If <vault_map> shows dated notes in another folder than the settings name, give a path in that folder instead.`;

/** Obsidian's own formats. They are loaded on demand, so that a chat that does not need them does not pay for them. */
export const OBSIDIAN_SKILLS: Skill[] = [
  {
    name: 'obsidian-markdown',
    description: 'Properties, links, embeds, block ids, tags and callouts.',
    body: MARKDOWN,
  },
  { name: 'obsidian-canvas', description: 'Creating or changing a .canvas file.', body: CANVAS },
  { name: 'obsidian-bases', description: 'The language of query and of .base files.', body: BASES },
  { name: 'dataview-and-tasks', description: 'Running a Dataview or Tasks query.', body: OTHER_QUERIES },
  { name: 'daily-notes', description: 'Reviewing daily notes. To add to one, just use append.', body: DAILY_NOTES },
];
