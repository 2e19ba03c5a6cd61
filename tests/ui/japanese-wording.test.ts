import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listOf, setLanguage } from '../../src/i18n/messages';

const folder = join(__dirname, '../../src/i18n');
const lines = readdirSync(folder).flatMap((name) => readFileSync(join(folder, name), 'utf8').split('\n'));

test.each([
  ['フォルダー', /フォルダ(?!ー)|ディレクトリ/],
  ['デバイス', /端末/],
  ['ほか', /(?<!その)他[のは]/],
  ['画面の操作', /画面操作/],
  ['：', /[ぁ-ん一-龥]:/],
])('the Japanese labels have one way to write %s', (_, other) =>
  expect(lines.filter((line) => other.test(line))).toEqual([]),
);

test('a list has the commas of its language', () => {
  setLanguage('ja');
  expect(listOf(['仕事', '読書'])).toBe('仕事、読書');
  setLanguage('en');
  expect(listOf(['Work', 'Books'])).toBe('Work, Books');
});
