import type { Call, Program } from '../call';
import { each, readArguments, type Arguments } from '../flags';
import { ANY, BELOW, isLiteral, joinPath, lastName, literalOf, normalized, parentOf, type Word } from '../text';
import { transfer } from './writers';

type Subcommand = (call: Call, words: Word[]) => void;

const subcommand =
  (flags: string, act: (call: Call, args: Arguments) => void = () => {}): Subcommand =>
  (call, words) =>
    act(call, readArguments(call, flags, words));

function repositoryOf({ scope, shell }: Call): string {
  const isInside = isLiteral(scope.cwd) && `${normalized(scope.cwd)}/`.startsWith(`${shell.workspace}/`);
  return joinPath(isInside ? shell.workspace : scope.cwd, '.git');
}

const writesRepository = (call: Call): void => call.touch('write', repositoryOf(call), 'tree');
const writesFiles = (call: Call): void => call.touch('write', BELOW);

function discards(call: Call): void {
  call.destroys();
  writesRepository(call);
  writesFiles(call);
}

/** Hooks, filters and editors are programs of the repository's choosing. */
function runsHooks(call: Call): void {
  call.unknown('may run hooks');
  writesRepository(call);
}

/** Where git's own patterns, or a revision, stand in for a path, it could be any. */
const pathOf = (call: Call, word: Word): string =>
  /^:|[*?[]/.test(word.text) || !isLiteral(word.text) ? ANY : call.pathOf(word);

/** The files whose contents it prints: those after `--`, those in `REVISION:path`, or any. */
function showsContents(call: Call, { operands, beforeDashes }: Arguments): void {
  const revisions = operands.slice(0, beforeDashes).map(({ text }) => text);
  const named = beforeDashes === undefined ? [] : operands.slice(beforeDashes).map((word) => pathOf(call, word));
  const blobs = revisions.flatMap((text) => {
    const [, path] = /^[\w./~^-]+:([^.].*)$/.exec(text) ?? [];
    // A hash can name any file's contents, whatever paths are given beside it.
    if (/^[\da-f]{4}|-g[\da-f]{4}/i.test(text) || !isLiteral(text)) return [ANY];
    if (path) return [joinPath(parentOf(repositoryOf(call)), path)];
    return named.length > 0 && !text.includes(':') ? [] : [ANY];
  });
  call.findings.history.push(...(operands.length > 0 ? [...named, ...blobs] : [ANY]));
  // Outside a repository, or given a path outside it, `git diff` compares any two files.
  call.touch(
    'read',
    operands.filter(({ text }) => /^\/|(^|\/)\.\.(\/|$)/.test(text)),
    'tree',
  );
}

const REVISIONS = `-# -n= -iEFPg --all --branches? --tags? --remotes? --oneline --graph --decorate? --no-decorate --pretty? --format?
  --abbrev-commit --abbrev? --date= --relative-date --since= --after= --until= --before= --author= --committer= --grep= --all-match
  --invert-grep --regexp-ignore-case --max-count= --skip= --reverse --merges --no-merges --first-parent --follow --topo-order
  --date-order --left-right --count --parents --full-history --no-walk? --color? --no-color`;
const SUMMARIES =
  '--stat --shortstat --numstat --name-only --name-status --summary --dirstat --raw --compact-summary --quiet -s --no-patch';
const PATCHES = '-p -u -U -L --patch --unified --word-diff --color-words --check';
const DIFFS = `-pusbwzRt -UMC? -SGL= --patch --no-patch --unified? --stat? --shortstat --numstat --name-only --name-status --summary --dirstat?
  --raw --compact-summary --quiet --exit-code --check --word-diff? --word-diff-regex= --color-words? --diff-filter= --find-renames?
  --no-renames --ignore-all-space --ignore-space-change --ignore-blank-lines --minimal --patience --histogram --no-ext-diff --no-textconv
  --relative? --no-prefix --cached --staged --no-index --merge-base --pickaxe-regex --output=write`;

const compares = (byDefault: boolean): Subcommand =>
  subcommand(`${REVISIONS} ${DIFFS}`, (call, args) => {
    const showsBlob = args.operands.some(({ text }) => text.includes(':') || !isLiteral(text));
    if (args.has('--no-index')) call.touch('read', args.operands, 'tree');
    else if (args.has(`${PATCHES} -S -G`) || (byDefault && (showsBlob || !args.has(SUMMARIES))))
      showsContents(call, args);
  });

/** Only lists, unless given operands or one of the `changing` flags. */
const refs = (flags: string, changing: string, discarding: string): Subcommand =>
  subcommand(
    `${flags} ${changing} ${discarding} -l --list --sort= --format= --contains= --no-contains= --merged? --no-merged? --points-at= --color? --no-color --column?`,
    (call, args) => {
      if (args.has(discarding)) call.destroys();
      const isQuery = args.operands.length === 0 || args.has('-l --list --contains --merged --no-merged --points-at');
      if (!isQuery || args.has(`${changing} ${discarding}`.replaceAll('=', ''))) writesRepository(call);
    },
  );

/** A command with actions of its own, such as `stash list`. */
const actions =
  (table: Record<string, Subcommand>, otherwise: Subcommand): Subcommand =>
  (call, words) => {
    const action = Object.entries(table).find(([name]) => name === words[0]?.text);
    if (!action) return otherwise(call, words);
    call.subcommand(action[0]);
    action[1](call, words.slice(1));
  };

const onlyLists = (flags: string): Subcommand =>
  subcommand(flags, (call, { operands }) => {
    if (operands.length > 0) runsHooks(call);
  });

const connects = (flags: string, act: (call: Call, args: Arguments) => void): Subcommand =>
  subcommand(`-qv --quiet --verbose ${flags}`, (call, args) => {
    const address = args.operands[0]?.text ?? '';
    if (address.includes('::')) call.unknown('may run a transport helper');
    call.contact(args.operands[0]);
    act(call, args);
  });

function recordStaged(call: Call, paths: Word[]): void {
  call.findings.copied.push(...(paths.length > 0 ? paths.map((word) => pathOf(call, word)) : [ANY]));
}

const config = subcommand(
  '-lz --list --get --get-all --get-regexp --global --local --system --show-origin --show-scope --name-only --bool --add --unset --unset-all',
  (call, args) => {
    const [first, second] = args.operands;
    const verb = /^(get|list)$/.test(first?.text ?? '');
    const isQuery =
      verb || args.has('-l --list --get --get-all --get-regexp') || (!second && !first?.many && first?.text !== 'edit');
    const file = args.has('--global')
      ? joinPath(call.scope.get('HOME'), '.gitconfig')
      : args.has('--system')
        ? '/etc/gitconfig'
        : null;
    const changes = !isQuery || args.has('--add --unset --unset-all');
    // An address in the configuration can hold a token.
    call.touch(changes ? 'write' : 'read', file ?? `${repositoryOf(call)}/config`);
  },
);

const SUBCOMMANDS: Record<string, Subcommand> = {
  status: subcommand(
    '-sbz -u? --short --branch --long --porcelain? --untracked-files? --ignored? --show-stash --no-renames',
  ),
  ...each('log whatchanged rev-list', compares(false)),
  ...each('diff show diff-tree diff-index diff-files', compares(true)),
  shortlog: subcommand(`${REVISIONS} -sne --summary --numbered --email`),
  ...each(
    'blame annotate',
    subcommand('-wlstenfpMC -L= --date= --porcelain --line-porcelain --since=', (call, args) => {
      args.beforeDashes ??= args.operands.length === 1 ? 0 : undefined;
      showsContents(call, args);
    }),
  ),
  grep: subcommand(
    '-# -inlLcwvEFPIhHoq -eABC= --cached --name-only --count --line-number --ignore-case --heading --break',
    showsContents,
  ),
  'cat-file': subcommand('-ptse', showsContents),
  'ls-files': subcommand(
    '-cdmoistuz --cached --deleted --modified --others --ignored --stage --exclude-standard --full-name --eol --error-unmatch --directory',
  ),
  'ls-tree': subcommand('-rdtlz --name-only --long --full-tree --full-name'),
  'rev-parse': subcommand(
    '-q --short? --abbrev-ref? --verify --quiet --show-toplevel --show-prefix --git-dir --is-inside-work-tree --symbolic-full-name',
  ),
  describe: subcommand('--tags --always --all --long --abbrev? --contains --exact-match'),
  ...each(
    'merge-base name-rev cherry show-ref show-branch count-objects check-ignore version',
    subcommand('-vHqa --heads --tags --all --is-ancestor --name-only'),
  ),
  'for-each-ref': subcommand('--sort= --format= --count= --contains= --merged?'),
  branch: refs(
    '-arv --all --remotes --verbose --show-current',
    '-m -c -u= --move --copy --unset-upstream --set-upstream-to=',
    '-d -D -M -C -f --delete --force',
  ),
  tag: refs('-n?', '-a -m= --annotate --message=', '-d -f --delete --force'),
  config,
  reflog: actions({ show: compares(false), ...each('expire delete drop', discards) }, (call, words) => {
    if (words[0] && !/^(-|HEAD$)/.test(words[0].text)) call.unknown('may change the log');
    compares(false)(call, words);
  }),
  remote: actions(
    {
      'get-url': subcommand('--push --all'),
      ...each('show update prune', connects('', writesRepository)),
      ...each('add rename set-url remove rm', subcommand('', writesRepository)),
    },
    onlyLists('-v --verbose'),
  ),
  stash: actions(
    { list: compares(false), show: compares(true), ...each('drop clear', discards), ...each('pop apply', runsHooks) },
    (call) => {
      runsHooks(call);
      recordStaged(call, []);
    },
  ),
  worktree: actions({ list: subcommand('-v --porcelain') }, runsHooks),
  submodule: actions({ status: subcommand('--recursive') }, runsHooks),

  init: subcommand('-q -b= --initial-branch=', (call, { operands: [folder] }) =>
    call.touch('write', joinPath(folder?.text ?? '.', '.git'), 'tree'),
  ),
  add: subcommand('-Auvnf --all --update --verbose --dry-run --force', (call, { operands }) => {
    writesRepository(call);
    recordStaged(call, operands);
  }),
  commit(call, words) {
    runsHooks(call);
    const args = readArguments(
      call,
      '-aqvsn -mFC= --all --amend --message= --no-edit --allow-empty --author= --date=',
      words,
    );
    if (args.has('-a --all') || args.operands.length > 0) recordStaged(call, args.operands);
  },
  mv: subcommand('-fkv', (call, args) => {
    writesRepository(call);
    call.touch('write', args.operands, 'tree');
    if (args.has('-f')) transfer(call, args.operands, undefined, 'tree');
  }),
  rm: subcommand('-rfq --cached --force', (call, args) => {
    writesRepository(call);
    if (!args.has('--cached')) for (const word of args.operands) call.touch('delete', pathOf(call, word), 'tree');
  }),
  reset: subcommand('-q --soft --mixed --hard --merge --keep', (call, args) =>
    (args.has('--hard --merge --keep') ? discards : writesRepository)(call),
  ),
  restore: subcommand('-SWq -s= --staged --worktree --source=', (call, args) =>
    (args.has('-S --staged') && !args.has('-W --worktree') ? writesRepository : discards)(call),
  ),
  clean: subcommand('-fdxXnq -e= --force --dry-run', (call, args) => {
    if (!args.has('-n --dry-run')) discards(call);
  }),
  ...each(
    'checkout switch',
    subcommand('-qf -bcBC= --force --discard-changes --detach --ours --theirs', (call, args) => {
      const namesFiles =
        args.beforeDashes !== undefined ||
        args.operands.length > 1 ||
        args.operands.some(({ text }) => /\.([a-z]+)?$|\/$/i.test(text));
      if (args.has('-f -B -C --force --discard-changes') || (namesFiles && !args.has('-b -c'))) discards(call);
      runsHooks(call);
    }),
  ),
  ...each<Subcommand>('filter-branch filter-repo prune', (call) => [discards, runsHooks].forEach((act) => act(call))),

  fetch: connects('-pt --all --prune --tags --depth= --dry-run', writesRepository),
  'ls-remote': connects('--heads --tags', () => {}),
  pull: connects('--rebase --no-rebase --ff-only --no-edit --autostash', (call) =>
    [writesRepository, writesFiles].forEach((act) => act(call)),
  ),
  push: connects(
    '-ufdn --set-upstream --tags --all --dry-run --force --force-with-lease? --delete --mirror --prune',
    (call, args) => {
      writesRepository(call);
      if (
        args.has('-f -d --force --force-with-lease --delete --mirror --prune') ||
        args.operands.some(({ text }) => /^[+:]/.test(text))
      )
        call.destroys();
    },
  ),
  clone: connects('-b= --branch= --depth= --single-branch', (call, { operands: [source, folder] }) => {
    if (source && !source.text.includes(':')) call.touch('read', source, 'tree');
    call.touch('write', folder ?? lastName(source?.text ?? ANY).replace(/\.git$/, ''), 'tree');
  }),
};

export const git: Program = (call) => {
  const args = readArguments(call, 'ordered -P -Cc= --no-pager --no-optional-locks --literal-pathspecs --version');
  const [name, ...words] = args.operands;
  const isHarmless = ({ text }: Word): boolean => /^(core\.quotepath|color\.\w+)=\w*$|^core\.pager=(cat)?$/i.test(text);
  if (!args.values('-c').every(isHarmless)) call.unknown('is given configuration, which can name programs');
  call.findings.usesGit = true;

  const cwd = call.scope.cwd;
  for (const folder of args.values('-C')) {
    call.touch('enter', folder);
    call.scope.set('PWD', call.pathOf(folder));
  }
  call.touch('list', '.');

  if (name) {
    const entry = Object.entries(SUBCOMMANDS).find(([known]) => known === literalOf(name))?.[1];
    call.subcommand(name.text);
    (entry ?? runsHooks)(call, words);
  }
  call.scope.set('PWD', cwd);
};
