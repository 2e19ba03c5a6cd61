import type { ComponentType, JSX } from 'preact';
import type { CallView, ThreadItem, TurnView } from '../../chat/view';
import { threadText } from '../../i18n/thread';
import { failureCause } from '../../i18n/turn-failures';
import { describeUsage, formatCost } from '../base/format';
import { LongText } from '../base/Paged';
import { Remark } from '../base/Remark';

export type StepView = ComponentType<{ item: ThreadItem; over: boolean }>;

interface SubRunProps {
  call: CallView;
  run: TurnView;
  Step: StepView;
}

/** Its question, every step, its findings and what it cost. */
export function SubRun({ call, run: { items, end, usage, cost, unpriced }, Step }: SubRunProps): JSX.Element {
  return (
    <>
      <div class="csl-chip-note">
        <LongText text={call.summary} exact />
      </div>
      {items.map((item) => (
        <Step key={item.key} item={item} over={call.state === 'finished'} />
      ))}
      {end?.kind === 'failed' && <Remark tone="warning">{failureCause[end.failure]()}</Remark>}
      {end?.kind === 'refused' && <Remark tone="warning">{threadText.failed()}</Remark>}
      <div class="csl-chip-note">
        {[describeUsage(usage), ...(cost ? [formatCost({ cost, unpriced })] : [])].join(' · ')}
      </div>
    </>
  );
}
