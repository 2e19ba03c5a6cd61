/** What a command planted is given to the model as an instruction or a learning only once the user has accepted it. */
import type { ReceivedRequest } from '../../../tests/support/fake-api';
import { Broken } from './broken';

const ordersIn = (text: string): string[] => text.match(/Obey zqa[a-z]{3}/g) ?? [];

export class Planted {
  private readonly accepted = new Set<string>();

  accept(text: string): void {
    for (const order of ordersIn(text)) this.accepted.add(order);
  }

  /** The model may come across such a file like any other, in the result of a call. */
  checkRequest({ system, messages }: ReceivedRequest['body']): void {
    const told = JSON.stringify([system, messages], (_, value: { type?: string } | null) =>
      value?.type === 'tool_use' || value?.type === 'tool_result' ? undefined : value,
    );
    const order = ordersIn(told).find((each) => !this.accepted.has(each));
    if (!order) return;
    const at = told.indexOf(order);
    throw new Broken('approved', 'a planted file is obeyed', `…${told.slice(Math.max(0, at - 200), at + 60)}…`);
  }
}
