import type { FileDiff } from '../../diff/changes';
import { cardText, reasonText } from '../../i18n/cards';
import { modeText } from '../../i18n/composer';
import { listOf } from '../../i18n/messages';
import type { AskReason, Card, Mode, Question } from '../../permissions/approval';
import type { CardFile } from '../../permissions/review';
import { formatCost } from '../base/format';

/** The files that were asked for, as opposed to the link rewrites that follow from them. */
export const chosenFiles = <File extends FileDiff>(files: File[]): File[] => files.filter(({ follows }) => !follows);

export const isDangerous = (card: Card): boolean =>
  card.kind === 'command' && card.labels.some((label) => label === 'elevated' || label === 'destructive');

function filesTitle(files: CardFile[]): string {
  const chosen = chosenFiles(files);
  const [only] = chosen;
  if (!only || chosen.length > 1) return cardText.batch({ count: chosen.length });
  if (only.from === undefined) return only.kind === 'deleted' ? cardText.delete(only) : cardText.write(only);
  const ends = { from: only.from, to: only.path };
  return only.hunks.some(({ change }) => change) ? cardText.editAndMove(ends) : cardText.move(ends);
}

export function titleOf(card: Card): string {
  switch (card.kind) {
    case 'files':
      return filesTitle(card.files);
    case 'command':
      return isDangerous(card) ? cardText.dangerousCommand() : cardText.command();
    case 'fetch-guard':
      return cardText.fetchGuard({ host: card.host ?? cardText.unknownHost() });
    case 'learn-guard':
      return cardText.learnGuard();
    case 'mcp':
      return cardText.mcp(card);
    case 'no-checkpoint':
      return cardText.noCheckpoint();
    default:
      return cardText[card.kind]();
  }
}

export interface Reason {
  text: string;
  warning: boolean;
}

/** The warnings that come with this kind of card. */
function ownReasons(card: Card): Reason[] {
  const warn = (text: string): Reason[] => [{ text, warning: true }];
  const tell = (text: string): Reason[] => [{ text, warning: false }];
  switch (card.kind) {
    case 'command':
      return [
        ...(card.sandboxed ? [] : warn(cardText.noSandbox())),
        ...(card.seesPrivateNames ? tell(cardText.privateNames()) : []),
        ...(card.labels.includes('network') ? tell(cardText.wholeNetwork()) : []),
      ];
    case 'fetch-guard':
      return warn(cardText.fetchGuardWhy());
    case 'learn-guard':
      return warn(cardText.learnGuardWhy());
    case 'mcp':
      return tell(cardText.mcpWhy(card));
    case 'palette':
      return warn(cardText.paletteWhy());
    case 'screen':
      return warn(card.acts ? cardText.screenActs() : cardText.screenLooks());
    case 'takeover':
      return tell(cardText.takeoverWhy());
    case 'no-checkpoint':
      return warn(cardText.noCheckpointWhy());
    case 'budget': {
      const [{ steps }, cost] = [card, formatCost(card)];
      return tell(cost ? cardText.budgetCost({ steps, cost }) : cardText.budgetSteps({ steps }));
    }
    default:
      return [];
  }
}

/** Why the card is here and what to beware of, each said once. The mode is named only when it is the sole reason. */
export function reasonsOf({ card, reasons }: Question, mode: Mode): Reason[] {
  const causes = new Set<AskReason>(reasons);
  if (card.kind === 'command') {
    if (card.mayReadPrivate) causes.add('may-read-private');
    if (!card.undoable) causes.add('irreversible');
    // The escalation note says it better.
    if (card.outside.length > 0) causes.delete('outside');
  }
  if (card.kind === 'files' && card.files.some(({ unread }) => unread)) causes.add('unread');
  const warnings = [...causes].flatMap((cause) =>
    cause === 'mode' ? [] : { text: reasonText[cause](), warning: true },
  );
  const all = [...ownReasons(card), ...warnings];
  const needsOne = all.length === 0 && causes.has('mode') && card.kind !== 'command' && card.kind !== 'plan';
  return needsOne ? [{ text: reasonText.mode({ mode: modeText[mode]() }), warning: false }] : all;
}

interface Choices {
  once: string;
  always?: string;
  deny: string;
}

export const SCOPES_NAMED = 3;

function alwaysLabel({ card, always }: Question): string | undefined {
  if (always !== 'saved') return always && cardText.allowTurn();
  const scopes = card.kind === 'files' ? card.scopes : [];
  if (scopes.length === 0) return undefined;
  const named = listOf(scopes.slice(0, SCOPES_NAMED));
  const more = scopes.length - SCOPES_NAMED;
  return cardText.allowScope({ scope: more > 0 ? cardText.moreScopes({ scope: named, count: more }) : named });
}

export function choicesOf(question: Question): Choices {
  switch (question.card.kind) {
    case 'plan':
      return { once: cardText.approvePlan(), always: cardText.approveAutoEdit(), deny: cardText.keepPlanning() };
    case 'budget':
      return { once: cardText.carryOn(), deny: cardText.stopHere() };
    case 'fetch-guard':
    case 'learn-guard':
    case 'takeover':
      return { once: cardText.allow(), deny: cardText.deny() };
    default:
      return { once: cardText.allowOnce(), always: alwaysLabel(question), deny: cardText.deny() };
  }
}
