/** A stand-in for a model on this machine, for the tour and the smoke check. The tools that it calls are the real ones. */
import { type FakeApi, type ReceivedRequest, type Script, startFakeApi } from '../../tests/support/fake-api';

export const SCRIPTED_MODEL = 'scripted-replies';

/** A message, and the replies to it in order. */
export interface Scene {
  message: string;
  replies: Script[];
}

function replyTo(request: ReceivedRequest, scenes: Scene[]): Script | undefined {
  const { messages } = request.body;
  // What the app tells the model comes before the user's words.
  const words = messages.map(({ role, content }) =>
    role === 'user' && Array.isArray(content) ? content.findLast(({ type }) => type === 'text')?.text : undefined,
  );
  const start = words.findLastIndex((text) => text !== undefined && !text.startsWith('<'));
  const replied = messages.slice(start).filter(({ role }) => role === 'assistant').length;
  return scenes.find(({ message }) => message === words[start])?.replies[replied];
}

export async function startScriptedModel(title: string, scenes: Scene[], otherwise: string): Promise<FakeApi> {
  const api = await startFakeApi({ key: null, localModels: [SCRIPTED_MODEL] });
  return api.always((request) => (request.toolNames.length === 0 ? title : (replyTo(request, scenes) ?? otherwise)));
}
