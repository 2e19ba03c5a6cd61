import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { CallView } from '../../chat/view';
import type { Reading } from '../../citations/anchor';
import { sourceAt } from '../../citations/cited';
import { readingsIn } from '../../citations/readings';
import { paneText } from '../../i18n/pane';
import { queryText, summaryText } from '../../i18n/query';
import { parseWikiLink, WIKI_LINK } from '../../markdown/link-syntax';
import { parseTask } from '../../markdown/tasks';
import { titleOf } from '../../paths';
import type { ResultTable, TableGroup, TableSummary } from '../../tools/table';
import { formatCount } from '../base/format';
import { IconButton } from '../base/Icon';
import { FileLink } from '../base/Link';
import { createNote } from '../base/notes';
import { MoreButton } from '../base/Paged';
import { showErrors } from '../base/show-errors';
import { SourceLink } from '../citations/SourceLink';
import { TurnLinksContext } from '../citations/turn-links';
import { useServices } from '../context';
import { TaskBox } from './TaskBox';

type Row = TableGroup['rows'][number];

const LINES_AT_FIRST = 8;
const LINES_ADDED = 50;

/** A note's text is shown as text, but for its links. */
function Text({ text, from = '' }: { text: string; from?: string }): JSX.Element {
  const { vault } = useServices();
  const parts = text.split(new RegExp(`(${WIKI_LINK})`)).map((part) => {
    const link = parseWikiLink(part);
    if (!link) return part;
    const path = vault.links.resolve(link.path, from);
    const label = link.alias ?? titleOf(link.path);
    return path ? <FileLink at={{ path }}>{label}</FileLink> : label;
  });
  return <>{parts}</>;
}

function Subject({
  at,
  task: source,
  cells,
  readingOf,
}: Row & { readingOf: (path: string) => Reading }): JSX.Element | null {
  if (!at) return null;
  const reading = readingOf(at.path);
  // A row is only found, so the graph is not told that it is cited.
  const link = (
    <TurnLinksContext.Provider value={undefined}>
      {' '}
      <SourceLink reading={reading} sourceFor={() => sourceAt([reading], reading, at, '')}>
        {titleOf(at.path)}
      </SourceLink>
    </TurnLinksContext.Provider>
  );
  if (source === undefined) return <td>{link}</td>;
  const task = parseTask({ source, line: at.lines?.[0] ?? 1 });
  const { due } = task.fields;
  return (
    <td>
      <div class="csl-result-task">
        <TaskBox reading={reading} task={task} />
        <span>
          <Text text={task.text} from={at.path} />{' '}
          <small>
            {due && !cells.includes(due) && <time>📅 {due}</time>}
            {link}
          </small>
        </span>
      </div>
    </td>
  );
}

function summaryOf({ name, column, value }: TableSummary): string {
  const known = Object.entries(summaryText).find(([key]) => key === name.toLowerCase());
  return queryText.summary({ name: known?.[1]() ?? name, column, value: value || '–' });
}

function titlesOf({ of, columns }: ResultTable): string[] {
  if (of === 'counts') return columns.with(1, queryText.count());
  return [of === 'tasks' ? queryText.task() : queryText.file(), ...columns];
}

export function QueryTable({ table, call }: { table: ResultTable; call: CallView }): JSX.Element | null {
  const services = useServices();
  const [most, setMost] = useState(LINES_AT_FIRST);
  const { output, startedAt = 0, durationMs = 0 } = call;
  const at = startedAt + durationMs;
  const readings = useMemo(() => (output ? readingsIn(output, at) : []), [output, at]);
  const readingOf = (path: string): Reading =>
    readings.find((each) => each.path === path) ?? { path, at, passages: [] };
  const { groups, total, summaries, base } = table;
  if (total === 0) return null;
  const titles = titlesOf(table);
  const lines = groups.flatMap((group): (TableGroup | Row)[] =>
    group.title === undefined ? group.rows : [group, ...group.rows],
  );
  const shown = groups.reduce((sum, { rows }) => sum + rows.length, 0);
  const counts = { shown: formatCount(shown), count: formatCount(total) };
  const extent = shown > 0 && shown < total ? queryText.part(counts) : queryText.total(counts);
  const omissions = (table.strays ?? []).map(([column, count]) =>
    queryText.strays({ column, count: formatCount(count) }),
  );
  if (table.undecided) omissions.push(queryText.undecided({ count: formatCount(table.undecided) }));
  return (
    <div class="csl-result">
      {lines.length > 0 && (
        <div class="csl-table" role="region" aria-label={queryText.result()} tabIndex={0}>
          <table>
            <thead>
              <tr>
                {titles.map((title, index) => (
                  <th key={index} scope="col">
                    {title}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {lines.slice(0, most).map((line, index) =>
                'cells' in line ? (
                  <tr key={index}>
                    <Subject {...line} readingOf={readingOf} />
                    {line.cells.map((cell, column) => (
                      <td key={column} dir="auto" class={/^-?[\d.T:-]+$/.test(cell) ? 'is-number' : undefined}>
                        <Text text={cell} from={line.at?.path} />
                      </td>
                    ))}
                  </tr>
                ) : (
                  <tr key={index}>
                    <th scope="rowgroup" colSpan={titles.length}>
                      <Text text={line.title || queryText.noValue()} />{' '}
                      <small>{[formatCount(line.size), ...line.summaries.map(summaryOf)].join(' · ')}</small>
                    </th>
                  </tr>
                ),
              )}
            </tbody>
          </table>
        </div>
      )}
      {lines.length > most && (
        <MoreButton onClick={() => setMost(most + LINES_ADDED)}>
          {paneText.showMore({ count: formatCount(lines.length - most) })}
        </MoreButton>
      )}
      <div class="csl-result-footer">
        <span>{[extent, ...summaries.map(summaryOf), ...omissions].join(' · ')}</span>
        {base && (
          <IconButton
            icon="save"
            label={queryText.save()}
            onClick={() => showErrors(createNote(services, queryText.fileName(), base, 'base'))}
          />
        )}
      </div>
    </div>
  );
}
