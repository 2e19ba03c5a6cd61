import type { JSX } from 'preact';
import { mcpMaterialText } from '../../i18n/mcp';
import type { PromptUse } from '../../mcp/prompts';
import { escapeInvisible } from '../base/escape-invisible';

/** What a server's prompt takes, and how the typed text is shared out among it. */
export function PromptArguments({ use: { prompt, values, missing } }: { use: PromptUse }): JSX.Element | null {
  if (!prompt.arguments?.length) return null;
  return (
    <dl class="csl-arguments" aria-label={mcpMaterialText.arguments()}>
      {prompt.arguments.map(({ name, description, required }) => (
        <div key={name} class={missing.includes(name) ? 'is-missing' : undefined}>
          <dt>{escapeInvisible(name)}</dt>
          <dd class={values[name] ? 'is-given' : undefined} title={description}>
            {values[name] ||
              [(required ? mcpMaterialText.required : mcpMaterialText.optional)(), description]
                .filter(Boolean)
                .join(' · ')}
          </dd>
        </div>
      ))}
    </dl>
  );
}
