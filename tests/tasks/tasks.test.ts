import { openQuery } from '../query/open-query';
import { tasksIn } from '../../src/markdown/tasks';
import { completeTask, reopenTask } from '../../src/tasks/complete';
import { nextDay } from '../../src/tasks/recurrence';
import type { TaskSettings } from '../../src/tasks/settings';
import { findCited, setDone } from '../../src/tasks/tick';
import { localDate } from '../../src/vault/note-filter';

const TODAY = '2027-03-10';
const DEFAULTS: TaskSettings = {
  globalFilter: '',
  setDoneDate: true,
  setCreatedDate: false,
  recurrenceOnNextLine: false,
  removeScheduledDateOnRecurrence: false,
};

const NOTE = [
  '---',
  'list:',
  '- [ ] in the properties',
  '---',
  '## Home',
  '- [ ] Pay [[Rent]] #money ⏫ 🔁 every month 📅 2027-03-31 ^rent',
  '\t1. [/] 電話する [due:: 2027-03-02]  (priority:: Lowest) [who:: [[Aki]]]',
  '> * [x] Old 🗓️2027-01-01 ✅ 2027-01-02',
  '- [-] Dropped',
  '- [a](link)',
  '````md',
  '```',
  '- [ ] in code',
  '````',
  '%%',
  '- [ ] in a comment',
  '%%',
  '- [?] Undated',
].join('\r\n');

test('tasks in either spelling are rows with their file and line', async () => {
  const { output, query } = await openQuery({ 'Todo.md': NOTE });
  const { table } = await output({
    tasks: true,
    base: 'order: [task.status, task.due, task.priority, task.tags, task.heading, task.fields.who]\nsort: [task.due]',
  });
  expect(table!.groups[0].rows.map(({ at, cells }) => [at!.lines![0], ...cells])).toEqual([
    [8, 'done', '2027-01-01', 'none', '', 'Home', ''],
    [7, 'in progress', '2027-03-02', 'lowest', '', 'Home', '[[Aki]]'],
    [6, 'todo', '2027-03-31', 'high', '#money', 'Home', ''],
    [9, 'cancelled', '', 'none', '', 'Home', ''],
    [18, 'todo', '', 'none', '', 'Home', ''],
  ]);
  expect(tasksIn(NOTE).map(({ text }) => text)).toEqual([
    'Pay [[Rent]] #money',
    '電話する',
    'Old',
    'Dropped',
    'Undated',
  ]);
  expect(await query({ tasks: true, base: 'filters: task.open && task.due > "2027-03-15"' })).toMatch(
    /^Todo.md\n6\t- \[ \] Pay .*\n\[1 task in all/,
  );
});

test.each([
  ['every day', '2027-12-31', '2028-01-01'],
  ['every 3 weeks on Friday', '2027-03-12', '2027-04-02'],
  ['every weekday', '2027-03-12', '2027-03-15'],
  ['every week on Tuesday, Friday', '2027-03-09', '2027-03-12'],
  ['every Sunday', '2027-03-14', '2027-03-21'],
  ['every month', '2027-01-31', '2027-02-28'],
  ['every 3 months', '2027-01-31', '2027-04-30'],
  ['every year', '2028-02-29', '2029-02-28'],
  ['every month on the last', '2027-02-28', '2027-03-31'],
  ['every month on the 31st', '2027-01-31', '2027-03-31'],
  ['every month on the 2nd last Friday', '2027-03-19', '2027-04-23'],
  ['every April and December on the 1st and 24th', '2027-04-24', '2027-12-01'],
  ['every February on the 30th', '2027-03-01', null],
  ['every other week', '2027-03-01', null],
  ['every 0 days', '2027-03-01', null],
  ['weekly', '2027-03-01', null],
])('%s after %s is %s', (rule, day, next) => {
  expect(nextDay(rule, day)).toBe(next);
});

test.each<[string, string, Partial<TaskSettings>?]>([
  ['- [ ] Plain', '- [x] Plain'],
  ['- [ ] Plain ^id\n', '- [x] Plain ✅ 2027-03-10 ^id\n', { style: 'emoji' }],
  ['- [ ] Plain', '- [x] Plain', { style: 'emoji', globalFilter: '#task' }],
  [
    '\uFEFF- [ ] A 🆔 x1 🔁 every 2 weeks ⏳ 2027-02-27 📅 2027-03-01 ^a\r\nrest',
    '\uFEFF- [ ] A 🔁 every 2 weeks ⏳ 2027-03-13 📅 2027-03-15\r\n- [x] A 🆔 x1 🔁 every 2 weeks ⏳ 2027-02-27 📅 2027-03-01 ✅ 2027-03-10 ^a\r\nrest',
  ],
  [
    '  - [ ] B [repeat:: every week when done] [due:: 2027-01-01]',
    '  - [x] B [repeat:: every week when done] [due:: 2027-01-01]  [completion:: 2027-03-10]\n  - [ ] B [repeat:: every week when done] [due:: 2027-03-17]',
    { recurrenceOnNextLine: true },
  ],
  [
    '- [ ] C 🔁 every day ⏳ 2027-03-01 📅 2027-03-02',
    '- [ ] C 🔁 every day ➕ 2027-03-10 📅 2027-03-03\n- [x] C 🔁 every day ⏳ 2027-03-01 📅 2027-03-02',
    { setCreatedDate: true, setDoneDate: false, removeScheduledDateOnRecurrence: true },
  ],
  ['- [ ] D 🔁 every day', '- [ ] D 🔁 every day\n- [x] D 🔁 every day ✅ 2027-03-10'],
])('completing %j, and reopening it gives the same bytes back', (...[before, after, options]) => {
  const settings = { ...DEFAULTS, ...options };
  const [task] = tasksIn(before);
  expect(completeTask(before, task, TODAY, settings).text).toBe(after);
  expect(reopenTask(after, findCited(after, task, TODAY)!, ' ', TODAY, settings)).toBe(before);
});

test('complete_task changes the task that is meant, or nothing', async () => {
  const lines = [
    '- [ ] Call',
    '- [ ] Call Aki',
    '- [ ] Twin',
    '- [ ] Twin',
    '- [ ] Once 🏁 delete',
    '- [ ] Odd 🔁 now and then',
    '',
  ];
  const { complete, text } = await openQuery({
    'a.md': lines.join('\n'),
    '.obsidian/community-plugins.json': '["obsidian-tasks-plugin"]',
    '.obsidian/plugins/obsidian-tasks-plugin/data.json': '{"taskFormat": "dataview"}',
  });
  await expect(complete({ path: 'a.md', text: 'Twin' })).rejects.toThrow('lines 3, 4');
  await expect(complete({ path: 'a.md', text: 'Nope', line: 1 })).rejects.toThrow('No task');
  await expect(complete({ path: 'a.md', text: 'Odd' })).rejects.toThrow('"now and then"');
  for (const input of [{ text: 'call' }, { text: 'Twin', line: 4 }, { text: 'Once' }])
    await complete({ path: 'a.md', ...input });
  await expect(complete({ path: 'a.md', text: 'Twin', line: 4 })).rejects.toThrow('already done');
  const done = `  [completion:: ${localDate(Date.now())}]`;
  expect(text('a.md').split('\n')).toEqual([
    `- [x] Call${done}`,
    lines[1],
    lines[2],
    `- [x] Twin${done}`,
    lines[5],
    '',
  ]);
});

test('a tick finds a task that has moved, and leaves one that has changed or has a twin', async () => {
  const { vault, text } = await openQuery({
    'a.md': 'new\nnew\nnew\n- [ ] Moved\n- [ ] Changed now\n- [ ] Twin\n- [ ] Twin',
  });
  const [moved, changed, twin] = tasksIn('- [ ] Moved\n- [ ] Changed\n- [ ] Twin');
  expect(await setDone(vault, 'a.md', moved, true)).toBeNull();
  expect(await setDone(vault, 'a.md', changed, true)).toBe('gone');
  expect(await setDone(vault, 'a.md', twin, true)).toBe('gone');
  expect(text('a.md')).toBe('new\nnew\nnew\n- [x] Moved\n- [ ] Changed now\n- [ ] Twin\n- [ ] Twin');
});
