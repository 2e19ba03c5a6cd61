import { version } from '../../manifest.json';

const USAGE = `Usage:
  consilience install VAULT [--helper] [--config-dir NAME]
      Puts the plugin into an Obsidian vault, or updates it there. Its settings are kept.
      --helper      also install the screen helper, which screen control needs
      --config-dir  the vault's configuration folder, if it is not .obsidian

  consilience preview [VAULT] [--no-open] [--port N] [--lang en|ja]
      Runs the plugin in a browser, on VAULT itself or on a scratch copy of a sample vault.
      To use a model, set CONSILIENCE_API_KEY, CONSILIENCE_BASE_URL or both.
      CONSILIENCE_MODEL names it, and CONSILIENCE_API is messages (the default), chat or responses.

  consilience smoke VAULT
      Runs one whole turn in the running Obsidian, through its command line, against a scripted model.
      It makes a note of its own, restarts Obsidian once, and then moves that note to the trash.`;

async function main(args: string[]): Promise<void> {
  const [command, ...rest] = args;
  if (args.includes('--help') || args.includes('-h') || command === 'help') return console.log(USAGE);
  if (command === '--version') return console.log(version);
  if (command === 'install') return (await import('./install')).install(rest);
  if (command === 'preview') return (await import('./preview')).preview(rest);
  if (command === 'smoke') return (await import('./smoke/command')).smoke(rest);
  throw new Error(command ? `There is no command "${command}".\n\n${USAGE}` : USAGE);
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
});
