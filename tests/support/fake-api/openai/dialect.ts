import type { Step } from '../compose';
import type { Part } from '../script';
import { type Body, digest, type Json, rejectIf } from '../wire';

/** Whose documented rules apply. `local` is llama-server or LM Studio. */
export type FakeProvider = 'openai' | 'gemini' | 'openrouter' | 'deepseek' | 'ollama' | 'local';

export interface Answered {
  model: string;
  inputTokens: number;
}

export interface Dialect {
  /** Throws a `Rejection`. Gives the request as the Messages API would have it, which is how tests look at any. */
  read(body: Json, provider: FakeProvider): Body;
  steps(parts: Part[], answered: Answered, provider: FakeProvider): Step[];
}

/** Stands for what only this model can have written, such as a signature. */
export const sealed = (model: string, text: string) => `sealed-${digest(`${model} ${text}`)}`;

export const joined = (pieces: unknown[]) => pieces.filter((piece) => typeof piece === 'string').join('');

export function checkName(name: unknown, where: string) {
  rejectIf(typeof name !== 'string' || !/^[\w-]{1,64}$/.test(name), `${where}: invalid name ${JSON.stringify(name)}`);
}

export function checkFunction({ name, parameters }: Json, where: string) {
  checkName(name, where);
  rejectIf(parameters?.type !== 'object' || !parameters.properties, `${where}: parameters must describe an object`);
}

export function callBlock(id: string, name: string, json: unknown, where: string) {
  checkName(name, where);
  rejectIf(!id || id.length > 40, `${where}: a call's id has 1 to 40 characters`);
  rejectIf(typeof json !== 'string' || !json.startsWith('{'), `${where}: arguments must be a JSON object, as a string`);
  return { type: 'tool_use', id, name, input: JSON.parse(json as string) };
}

/** The plugin says in words that a call failed, since these APIs have no field for it. */
export function resultBlock(id: string, content: Json[]) {
  const failure = 'The call failed.\n';
  const [first, ...rest] = content;
  const failed = first?.text?.startsWith(failure);
  const shown = failed ? [{ ...first, text: first!.text.slice(failure.length) }, ...rest] : content;
  return { type: 'tool_result', tool_use_id: id, content: shown, is_error: failed };
}

export function mediaBlock(type: 'image' | 'document', url: string, where: string) {
  const [, media_type, data] = /^data:([\w/]+);base64,(.+)$/.exec(url ?? '') ?? [];
  rejectIf(!data, `${where}: expected a base64 data URL`);
  return { type, source: { type: 'base64', media_type, data } };
}

/** Every call is answered once, before anything else is said. */
export function checkPairs({ messages }: Body) {
  const open = new Set<string>();
  for (const { role, content } of messages) {
    for (const block of content as Json[]) {
      if (block.type === 'tool_use') {
        rejectIf(open.has(block.id), `Duplicate call id ${block.id}`);
        open.add(block.id);
      } else if (block.type === 'tool_result')
        rejectIf(!open.delete(block.tool_use_id), `No call has the id ${block.tool_use_id}`);
      else rejectIf(role === 'user' && open.size > 0, `No result was given for call ${[...open][0]}`);
    }
  }
  rejectIf(open.size > 0, `No result was given for call ${[...open][0]}`);
  rejectIf(messages.at(-1)?.role !== 'user', 'The conversation must end with the user or a result');
}
