import '../support/dom';
import { h, render } from 'preact';
import { useId } from '../../src/ui/base/hooks';

test('an id lasts through redraws, and is not given again in another pane or dialog', () => {
  const Labelled = () => h('span', { id: useId() });
  const [pane, dialog] = [document.createElement('div'), document.createElement('div')];
  const ids = [pane, dialog, pane].map((root) => (render(h(Labelled, {}), root), root.firstElementChild.id));
  expect(ids[1]).not.toBe(ids[0]);
  expect(ids[2]).toBe(ids[0]);
});
