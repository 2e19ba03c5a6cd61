import type { JSX } from 'preact';
import { undoText } from '../../i18n/undo';
import type { RewoundTurn } from '../../undo/undo-state';
import { Paged } from '../base/Paged';
import { ChangeCard } from './ChangeCard';

/** Rewinding leaves files as they are, so the cut turns keep their cards. */
export function RewoundCards({ turns }: { turns: readonly RewoundTurn[] }): JSX.Element {
  return (
    <Paged items={turns} first={10}>
      {({ id, changes }) => <ChangeCard key={id} title={undoText.rewound()} changes={changes} />}
    </Paged>
  );
}
