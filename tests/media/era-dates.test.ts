import { strFromU8, unzipSync } from 'fflate';
import { openAgent } from '../support/agent';
import { workbook, zip } from '../support/documents';
import { toolUse } from '../support/fake-api';

function datedBook(format: string, properties: string): Buffer {
  const files = unzipSync(workbook('日程', '<row r="1"><c r="A1" s="3"><v>46431.5</v></c></row>'));
  const edited = (xml: string) =>
    xml
      .replace('&quot;¥&quot;#,##0', () => format.replaceAll('"', '&quot;'))
      .replace('<sheets>', `${properties}<sheets>`);
  return zip(Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, edited(strFromU8(bytes))])));
}

test.each([
  ['[$-411]ge.m.d', '', '2027-02-13 12:00:00'],
  ['[$-ja-JP]ggge"年"m"月"d"日";@', '', '2027-02-13 12:00:00'],
  ['[$-411]ge.m.d', '<workbookPr date1904="1"/>', '2031-02-14 12:00:00'],
])('a date in the format %s %s is read as an ISO date', async (format, properties, date) => {
  const agent = await openAgent({ 'a.xlsx': datedBook(format, properties) });
  agent.api.reply(toolUse('read', { path: 'a.xlsx' })).reply('Done.');
  await agent.run('Go');
  expect(agent.api.lastToolResults()[0].text).toContain(`| ${date} |`);
});
