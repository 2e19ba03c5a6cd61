import * as z from 'zod/mini';
import { asInEditor } from '../../diff/passages';
import { applySplices } from '../../diff/splice';
import { allLinksIn } from '../../markdown/link-syntax';
import { asObsidianSpells } from '../../paths';
import type { ReviewTexts } from '../../permissions/review';
import { getOrSet } from '../../platform/collections';
import { Listeners } from '../../platform/listeners';
import { showErrors } from '../base/show-errors';
import type { Services } from '../services';

const ITEM = 'consilience-rewordings';

const rewording = z.object({
  chatId: z.string(),
  questionId: z.string(),
  fileId: z.string(),
  path: z.string(),
  /** Where the file stays if its move is not made. */
  from: z.optional(z.string()),
  lines: z.array(z.string()),
  /** Some line differs from the file's only in where its links lead. */
  retargets: z.optional(z.boolean()),
  /** Its card has gone, and the file lacks these lines. */
  unapplied: z.optional(z.boolean()),
});

export type Rewording = z.infer<typeof rewording>;

const isSameFile = (a: Rewording, b: Rewording): boolean => a.questionId === b.questionId && a.fileId === b.fileId;

const withoutTargets = (line: string): string =>
  applySplices(
    line,
    allLinksIn(line).map(({ start, subpath }) => ({ start, end: subpath.end, text: '' })),
  );

/** A move or a renamed heading on the same card rewrites the targets of links, also in what the user typed. */
function hasButForTargets(text: string, line: string): boolean {
  const bare = withoutTargets(line);
  return bare !== line && text.split('\n').some((other) => withoutTargets(other) === bare);
}

/** The lines that are the user's own work. */
export function typedIn({ before, proposed, accepted }: ReviewTexts): Pick<Rewording, 'lines' | 'retargets'> {
  const given = new Set([...before.split('\n'), ...proposed.split('\n')]);
  const lines = accepted.split('\n').filter((line) => line.trim() !== '' && !given.has(line));
  return { lines, retargets: lines.some((line) => hasButForTargets(before, line)) };
}

/**
 * What the user typed into proposals, kept on the device until it is in its file or they discard it. So it makes no
 * difference how a card ends: Deny, Stop, an unticked file, a failed write or a crash.
 */
export class Rewordings {
  private static readonly instances = new WeakMap<Services, Rewordings>();
  readonly changed = new Listeners();
  all: readonly Rewording[];

  private constructor(private readonly services: Services) {
    this.all = z.array(rewording).safeParse(services.app.loadLocalStorage(ITEM)).data ?? [];
    services.chats.onActivity(() => showErrors(this.check()));
    showErrors(this.check());
  }

  static of(services: Services): Rewordings {
    return getOrSet(this.instances, services, () => new Rewordings(services));
  }

  /** An edit takes back only lines that were shown. Those that an untick on the card had hidden are still owed. */
  edit(next: Rewording, shown: string): void {
    const last = this.all.find((one) => isSameFile(one, next));
    const known = new Set([...shown.split('\n'), ...next.lines]);
    const hidden = last?.lines.filter((line) => !known.has(line)) ?? [];
    const retargets = next.retargets || (hidden.length > 0 && last?.retargets);
    this.keep({ ...next, lines: [...hidden, ...next.lines], retargets });
  }

  private keep(next: Rewording): void {
    const others = this.all.filter((one) => !isSameFile(one, next));
    if (next.lines.length > 0) this.set([...others, next]);
    else if (others.length < this.all.length) this.set(others);
  }

  discard(one: Rewording): void {
    this.keep({ ...one, lines: [] });
  }

  /** Its card still waits, or may be in the middle of being applied. */
  private isPending({ chatId, questionId }: Rewording): boolean {
    const view = this.services.chats
      .active()
      .find(({ id }) => id === chatId)
      ?.view();
    return view?.running === true && (view.question?.id ?? questionId) === questionId;
  }

  private async check(): Promise<void> {
    const { vault } = this.services.app;
    for (const one of this.all.filter((each) => !this.isPending(each))) {
      const read = (path: string): Promise<string> => vault.adapter.read(asObsidianSpells(path)).catch(() => '');
      const text = (await Promise.all([one.path, one.from ?? []].flat().map(read))).map(asInEditor).join('\n');
      const lines = one.lines.filter(
        (line) => !text.includes(line) && (one.retargets || !hasButForTargets(text, line)),
      );
      if (this.all.includes(one) && (!one.unapplied || lines.length < one.lines.length))
        this.keep({ ...one, lines, unapplied: true });
    }
  }

  private set(all: Rewording[]): void {
    this.all = all;
    this.changed.emit();
    this.services.app.saveLocalStorage(ITEM, all.length > 0 ? all : null);
  }
}
