import { messages } from './messages';

export const inlineEdit = messages({
  command: ['Edit selection', '選択範囲を編集'],
  menu: ['Edit with Consilience', 'Consilience で編集'],
  instruction: ['How should this text change?', 'どのように変更しますか？'],
  generate: ['Propose an edit', '編集案を作成'],
  close: ['Cancel the edit', '編集をやめる'],
  writing: ['Writing…', '作成中…'],
  accept: ['Accept', '適用'],
  reject: ['Reject', '破棄'],
  unchanged: ['The AI proposes no change.', 'AI は変更を提案しませんでした。'],
  stale: [
    'The selected text has changed since. Press Enter in the field to ask again.',
    '選択範囲のテキストが変更されました。入力欄で Enter を押して作成し直してください。',
  ],
  addsScript: [
    'This edit adds code that a plugin may run when the note is shown.',
    'この編集は、ノートの表示時にプラグインが実行する可能性のあるコードを追加します。',
  ],
  addsRemote: [
    'This edit adds content that is loaded from the web when the note is shown.',
    'この編集は、ノートの表示時に Web から読み込まれる内容を追加します。',
  ],
  noSelection: ['Select the text to edit first.', '先に編集するテキストを選択してください。'],
  private: [
    'This note is private, so it is never sent to the AI.',
    'このノートは非公開のため、AI には送信されません。',
  ],
  gone: [
    'This note can no longer be found, so nothing was sent.',
    'このノートが見つからないため、何も送信していません。',
  ],
  noModel: [
    'No model is set up. Add an API key in Consilience’s settings.',
    'モデルが設定されていません。Consilience の設定で API キーを入力してください。',
  ],
  tooLong: [
    'Select at most {{limit}} characters, or ask in the chat.',
    '選択範囲を {{limit}} 文字以内にするか、チャットで依頼してください。',
  ],
  tooMuch: [
    'That is too much for this model. Select less text.',
    'このモデルには長すぎます。選択範囲を小さくしてください。',
  ],
  cutOff: [
    'The reply was cut off, so nothing is proposed. Select less text.',
    '返信が途中で切れたため、編集案はありません。選択範囲を小さくしてください。',
  ],
  declined: [
    'The AI returned no text. Try another instruction.',
    'AI からテキストが返されませんでした。別の指示を試してください。',
  ],
});
