import { acceptChunk, getChunks, getOriginalDoc, rejectChunk, unifiedMergeView } from '@codemirror/merge';
import { EditorState, type TransactionSpec } from '@codemirror/state';
import type { EditorView } from '@codemirror/view';
import { splitChunksAtBlankLines } from '../../src/ui/review/split-chunks';

splitChunksAtBlankLines();

function review(original: string, doc: string) {
  const view = {
    state: EditorState.create({ doc, extensions: unifiedMergeView({ original }) }),
    dispatch: (spec: TransactionSpec) => void (view.state = view.state.update(spec).state),
  };
  const chunks = () => getChunks(view.state)?.chunks ?? [];
  const decide = (how: typeof acceptChunk, index: number) => how(view as unknown as EditorView, chunks()[index]?.fromB);
  return { view, chunks, decide };
}

test('each paragraph is decided by itself, also after typing', () => {
  const { view, chunks, decide } = review('One cat.\n\n二匹の猫\n\nThree cats.\n', 'One dog.\n\n犬\n\nThree dogs.\n');
  expect(chunks()).toHaveLength(3);
  view.dispatch({ changes: { from: 0, insert: 'Just ' } });
  expect(chunks()).toHaveLength(3);
  decide(rejectChunk, 1);
  decide(acceptChunk, 0);
  expect([view.state.doc.toString(), chunks().length]).toEqual(['Just One dog.\n\n二匹の猫\n\nThree dogs.\n', 1]);
});

test('rejecting all gives the old text and accepting all the new, wherever paragraphs come and go', () => {
  const texts = [[], ['cat'], ['dog'], ['cat', 'owl']].flatMap((first) =>
    [[], ['bee'], ['fox'], ['bee', '']].flatMap((last) =>
      ['', '\n'].map((ending) => [...first, '', 'mid ' + first.length, '', ...last].join('\n') + ending),
    ),
  );
  for (const old of texts)
    for (const next of texts)
      for (const how of [acceptChunk, rejectChunk]) {
        const { view, chunks, decide } = review(old, next);
        for (let left = 10; left > 0 && chunks().length > 0; left--) decide(how, left % chunks().length);
        const wanted = how === acceptChunk ? next : old;
        const [original, doc] = [getOriginalDoc(view.state).toString(), view.state.doc.toString()];
        expect({ old, next, original, doc }).toEqual({ old, next, original: wanted, doc: wanted });
      }
});
