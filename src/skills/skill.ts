/** Know-how that the model loads when a task calls for it. */
export interface Skill {
  name: string;
  description: string;
  body: string;
  /** Where its further files lie. Built-in skills have none. */
  folder?: string;
}

/** A note in the commands folder. Sending `/name arguments` runs it. */
export interface SlashCommand {
  name: string;
  description: string;
}
