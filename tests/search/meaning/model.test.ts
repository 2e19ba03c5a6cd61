import { openMeaning } from '../../support/meaning';
import { Tokenizer as Reference } from '@huggingface/tokenizers';
import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createHttp } from '../../../src/network/node/http';
import kernels from '../../../src/search/meaning/kernels.wat';
import { loadModel } from '../../../src/search/meaning/model/model';
import { Tokenizer } from '../../../src/search/meaning/model/tokenizer';
import { createMeaningDisk } from '../../../src/search/meaning/node/disk';
import { cosine } from '../../../src/search/meaning/vectors';
import reference from '../../fixtures/meaning/reference.json';
import { describeWithModel } from '../../support/embedding-model';

describeWithModel('the model on the device', (folder) => {
  test('its vectors are those of sentence-transformers', async () => {
    const disk = createMeaningDisk(folder, createHttp());
    const embed = await loadModel(kernels, (name, ranges) => disk.readModel(folder, name, ranges));
    for (const { text, vector } of reference)
      expect(cosine(await embed(text), Float32Array.from(vector.split(' '), Number))).toBeGreaterThan(0.999);
  });

  test('its tokens are those of the tokenizer of Transformers.js', () => {
    const file = JSON.parse(readFileSync(join(folder, 'tokenizer.json'), 'utf8'));
    const [ours, theirs] = [new Tokenizer(file), new Reference(file, {})];
    const parts = fc.constantFrom(...'the un believ able 2026 . - 会議 の 予算 ｶﾞ Ａ é ß 🙂 𠮷 ～ 。'.split(' '), ' ');
    fc.assert(
      fc.property(fc.array(parts, { minLength: 1, maxLength: 30 }), (all) => {
        const text = all.join('').trim();
        expect(ours.encode(text, 512)).toEqual(theirs.encode(text).ids);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test('it finds notes and learnings from a description or in the other language', async () => {
    const { paths, settled, search } = await openMeaning(
      {
        'Starter.md': 'Feed the sourdough starter with rye flour, and proof the dough overnight.',
        'Chain.md': 'The bicycle chain squeaks. Degrease it, then add a drop of oil to each link.',
        '確定申告.md': '領収書を集めて、三月十五日までに税務署へ申告書を提出する。',
        'Consilience/Learnings/Diet.md': 'The user is allergic to peanuts and eats no meat.',
        'Consilience/Learnings/Flights.md': 'The user always books an aisle seat on planes.',
      },
      { meaning: 'device', modelFolder: folder },
    );
    await settled();
    expect((await paths('baking bread at home'))[0]).toBe('Starter.md');
    expect((await paths('自転車の手入れ'))[0]).toBe('Chain.md');
    expect((await paths('deadline for filing my taxes'))[0]).toBe('確定申告.md');
    const recalled = (message: string) => search.recall(message, []);
    expect(await recalled('飛行機の座席を予約して')).toEqual(['Consilience/Learnings/Flights.md']);
    expect(await recalled('Summarise this meeting')).toEqual([]);
  });
});
