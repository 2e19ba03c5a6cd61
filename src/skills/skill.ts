/** Know-how that the model loads when a task calls for it. */
export interface Skill {
  name: string;
  description: string;
  body: string;
  /** Where its further files lie. Built-in skills have none. */
  folder?: string;
}

/** What the model reads on loading a skill. */
export const instructionsOf = ({ body, folder }: Skill): string =>
  folder ? `${body}\n\nPaths in this skill are relative to ${folder}/.` : body;

/** A note in the commands folder, a built-in command or a skill. Sending `/name arguments` runs it. */
export interface SlashCommand {
  name: string;
  description: string;
}

export interface Command extends SlashCommand {
  body: string;
  /** It has no placeholders: a `$1` in a skill belongs to some script. */
  verbatim?: boolean;
  /** Another name that runs it. */
  alias?: string;
}
