import type { JSX } from 'preact';
import type { Notice } from '../../chat/view';
import { connectionText } from '../../i18n/connections';
import { capabilitiesOf } from '../../model/catalogue';
import { withModel } from '../../model/connection';
import { formatCount } from '../base/format';
import { useRedraw } from '../base/hooks';
import { Remark } from '../base/Remark';
import { useServices } from '../context';
import { usePane } from '../pane/pane-context';

const SMALLEST_CONTEXT = 2048;

export function LeanNotice({ contextWindow, tools }: Extract<Notice, { kind: 'lean' }>): JSX.Element {
  return (
    <Remark>{tools ? connectionText.lean({ tokens: formatCount(contextWindow) }) : connectionText.noTools()}</Remark>
  );
}

/** Offers to take what the server read for its context, as long as the chat is with that model. */
export function CutNotice({ model, read, sent }: Extract<Notice, { kind: 'prompt-cut' }>): JSX.Element {
  const { connections } = useServices().settings;
  const target = usePane().chat.target();
  const redraw = useRedraw();
  // Context sizes are powers of two, and a server cuts to a little less.
  const contextWindow = Math.max(SMALLEST_CONTEXT, 2 ** Math.ceil(Math.log2(read)));
  const connection = target?.model === model ? target.connection : undefined;
  return (
    <Remark tone="warning">
      {connectionText.cut({ read: formatCount(read), sent: formatCount(sent) })}
      {connection && capabilitiesOf(model, connection).contextWindow > contextWindow && (
        <div class="csl-buttons">
          <button
            type="button"
            onClick={() => {
              const now = connections.list().find(({ id }) => id === connection.id) ?? connection;
              connections.update(now.id, { models: withModel(now, { id: model, contextWindow }) });
              redraw();
            }}
          >
            {connectionText.fitTo({ tokens: formatCount(contextWindow) })}
          </button>
        </div>
      )}
    </Remark>
  );
}
