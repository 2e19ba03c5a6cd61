/** Setting up the screen helper from the files of a release. A script stands in for it, so no screen is touched. */
import { createHash } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { EXIT_ON_ESCAPE, PROTOCOL_VERSION } from '../../../helper/protocol';
import { Broken } from '../oracle/broken';
import * as ui from '../pane';
import { actions } from './action';
import { control, inSettings, statusAfter } from './settings';

/** It confirms every request, and hears ESC after the first action. */
const HELPER = `#!/bin/sh
echo '{"type":"hello","version":${PROTOCOL_VERSION},"problems":[]}'
while read -r line; do
  case $line in
    *'"act"'*) echo "\${line%%,*}"',"type":"done","result":{}}'; exit ${EXIT_ON_ESCAPE};;
    *) echo "\${line%%,*}"',"type":"done"}';;
  esac
done
`;

const ARCHIVE = gzipSync(HELPER);
const sumsFor = (name: string): string => `${createHash('sha256').update(ARCHIVE).digest('hex')}  ${name}\n`;

interface Download {
  archive?: Buffer;
  sums?: string;
  /** What the settings must say of it. */
  answer: string;
}

const downloadsOf = (name: string): Download[] => [
  { sums: sumsFor(name), answer: `${name} is not in the folder` },
  { archive: ARCHIVE, answer: 'SHA256SUMS is not in the folder' },
  { archive: ARCHIVE, sums: sumsFor('consilience-helper-0.0.1.gz'), answer: 'is not that of release' },
  { archive: ARCHIVE.subarray(0, -20), sums: sumsFor(name), answer: 'is wrong' },
  { archive: gzipSync(`${HELPER}# Altered\n`), sums: sumsFor(name), answer: 'is wrong' },
];

function place(path: string, content?: Buffer | string): void {
  if (content) writeFileSync(path, content);
  else rmSync(path, { force: true });
}

async function press(settings: HTMLElement, label: string, answer: string): Promise<void> {
  const status = await statusAfter(settings, label);
  if (!status.includes(answer))
    throw new Broken('sound', "the helper's set-up says the wrong thing", `${status}\ninstead of: ${answer}`);
}

export const SCREEN_ACTIONS = actions({
  'set up the screen helper': [
    1.5,
    (world, dice) =>
      inSettings(world, async (settings) => {
        const { screen } = world.oracle;
        const toggle = control(settings, 'Screen control').firstChild as HTMLInputElement;
        screen.hasBeenOn = true;
        if (!toggle.checked) ui.click(toggle);
        await sleep(100);
        if (screen.installed() === undefined) {
          const steps = /download (\S+) and (\S+)\.\n.* in (.+)/.exec(ui.textOf(settings));
          if (!steps) throw new Broken('sound', 'the settings name no files for the helper', ui.textOf(settings));
          const [, name = '', list = '', folder = ''] = steps;
          const sound = { archive: ARCHIVE, sums: sumsFor(name), answer: 'Ready.' };
          const faulty = downloadsOf(name).filter(() => dice.chance(0.5));
          for (const download of [...faulty, sound]) {
            if (download === sound && dice.chance(0.3)) return;
            world.log(download.answer);
            place(join(folder, name), download.archive);
            place(join(folder, list), download.sums);
            if (download === sound) screen.allowed = HELPER;
            if (download === sound && dice.chance(0.4)) world.lifetime.changesLeft = 1 + dice.below(6);
            await press(settings, 'Check and install', download.answer);
            world.lifetime.changesLeft = Infinity;
          }
        }
        await press(settings, 'Run the self-test', 'ESC all work');
      }),
  ],
});
