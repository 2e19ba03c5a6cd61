import { messages } from './messages';

/** Keyed by `SettingsStore.problem`. */
export const settingsProblemText = messages({
  newer: [
    'Consilience: the settings were saved by a newer version. They are left as they are, and nothing is sent to the model until you update the plugin.',
    'Consilience：設定が新しいバージョンで保存されています。設定はそのまま残し、プラグインを更新するまでモデルには何も送信しません。',
  ],
  damaged: [
    'Consilience: the settings file (data.json) cannot be read, so your private folders may have changed. Nothing is sent to the model until you mend the file, or check and confirm the private folders in settings.',
    'Consilience：設定ファイル（data.json）を読み取れないため、非公開フォルダーの変更が分かりません。ファイルを直すか、設定で非公開フォルダーを確認して確定するまで、モデルには何も送信しません。',
  ],
});

/** Keyed by a recovery's work and outcome. */
export const recoveryText = messages({
  'change finished': [
    'Consilience: a change by the AI was interrupted last time. What it did is recorded in its chat and can be undone.',
    'Consilience：前回、AI による変更が中断されました。行われた内容はチャットに記録されており、元に戻せます。',
  ],
  'change rolled-back': [
    'Consilience: a change by the AI was interrupted last time, and has been rolled back.',
    'Consilience：前回、AI による変更が中断されたため、変更前の状態に戻しました。',
  ],
  'undo finished': [
    'Consilience: an undo was interrupted last time, and has now been finished.',
    'Consilience：前回中断された取り消しを完了しました。',
  ],
  'undo rolled-back': [
    'Consilience: an undo was interrupted last time, and has been rolled back.',
    'Consilience：前回、取り消しが中断されたため、取り消す前の状態に戻しました。',
  ],
});

export const pluginText = messages({
  checkpointsFailed: [
    'Consilience: checkpoints are in trouble. {{detail}}',
    'Consilience：チェックポイントに問題があります。{{detail}}',
  ],
  notAFolder: [
    'Consilience works only in a vault on this computer.',
    'Consilience はこのコンピューター上の保管庫でのみ動作します。',
  ],
});
