/** What llama-server, Ollama and LM Studio answer beside `/v1`. */
import { localModel } from './models';
import { type Json, Rejection, rejectIf } from './wire';

export function localRoutes(
  models: string[],
  contextLimit: () => number | undefined,
  abilities = ['tools', 'vision'],
): Record<string, (body: Json) => Json> {
  const context = () => contextLimit() ?? localModel('').context;
  const loaded = new Set<string>();
  const known = ({ model }: Json): string => {
    if (!models.includes(model)) throw new Rejection(404, `model '${model}' not found`);
    return model;
  };
  return {
    'GET /props': () => ({
      default_generation_settings: { n_ctx: context() },
      modalities: { vision: abilities.includes('vision'), audio: false },
      chat_template_caps: { supports_tools: abilities.includes('tools') },
    }),
    'POST /api/show': (body) => (known(body), { capabilities: ['completion', ...abilities] }),
    'POST /api/generate': (body) => {
      rejectIf('prompt' in body || body.stream !== false, 'This fake only loads models here.');
      loaded.add(known(body));
      return { model: body.model, response: '', done: true, done_reason: 'load' };
    },
    'GET /api/ps': () => ({ models: [...loaded].map((id) => ({ name: `${id}:latest`, context_length: context() })) }),
    'GET /api/v0/models': () => ({
      data: models.map((id) => ({
        id,
        type: abilities.includes('vision') ? 'vlm' : 'llm',
        max_context_length: 1_000_000,
        loaded_context_length: context(),
      })),
    }),
  };
}
