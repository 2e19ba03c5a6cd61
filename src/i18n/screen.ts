import { messages } from './messages';

export const pillText = messages({
  acting: [
    'Consilience is controlling your computer · ESC to stop',
    'Consilience がコンピューターを操作中です・ESC で停止',
  ],
  waiting: ['Consilience is waiting for you', 'Consilience は操作を待っています'],
});

/** What is missing and how to mend it, keyed by `ScreenProblem`. */
export const screenProblemText = messages({
  seeSettings: [
    'Settings → Consilience → Screen control shows what to do.',
    '「設定」→「Consilience」→「画面の操作」に手順があります。',
  ],
  'helper-missing': [
    'Screen control needs a helper program, which is not installed.',
    '画面の操作にはヘルパープログラムが必要ですが、インストールされていません。',
  ],
  'helper-outdated': [
    'The screen helper belongs to another version of Consilience.',
    'ヘルパーのバージョンがプラグインと合っていません。',
  ],
  'helper-broken': ['The screen helper does not start.', 'ヘルパーを起動できません。'],
  wayland: [
    'This is a Wayland session, where ESC cannot be heard from other applications, so the agent could not be stopped. Log in with an X11 (Xorg) session to use screen control.',
    'Wayland セッションではほかのアプリで押された ESC を検知できず、操作を止められません。画面の操作を使うには X11（Xorg）セッションでログインしてください。',
  ],
  'no-display': [
    'No display can be reached. Start Obsidian from your desktop session.',
    'ディスプレイに接続できません。デスクトップのセッションから Obsidian を起動してください。',
  ],
  accessibility: [
    'Obsidian lacks the Accessibility permission. Turn it on in System Settings → Privacy & Security → Accessibility, then restart Obsidian.',
    'Obsidian にアクセシビリティの権限がありません。「システム設定」→「プライバシーとセキュリティ」→「アクセシビリティ」で許可し、Obsidian を再起動してください。',
  ],
  'screen-recording': [
    'Obsidian lacks the Screen Recording permission. Turn it on in System Settings → Privacy & Security → Screen Recording, then restart Obsidian.',
    'Obsidian に画面収録の権限がありません。「システム設定」→「プライバシーとセキュリティ」→「画面収録」で許可し、Obsidian を再起動してください。',
  ],
});

export const screenRemedyFor = (problems: (keyof typeof screenProblemText)[]): string =>
  [...problems, 'seeSettings' as const].map((key) => screenProblemText[key]()).join(' ');

/** The members of the computer toolset, as a chip names them. */
export const screenActionText = messages({
  screenshot: ['Screenshot', 'スクリーンショット'],
  zoom: ['Zoom', '拡大'],
  cursor_position: ['Find the pointer', 'ポインター位置の確認'],
  wait: ['Wait', '待機'],
  mouse_move: ['Move', '移動'],
  left_click: ['Click', 'クリック'],
  right_click: ['Right-click', '右クリック'],
  middle_click: ['Middle-click', '中クリック'],
  double_click: ['Double-click', 'ダブルクリック'],
  triple_click: ['Triple-click', 'トリプルクリック'],
  left_click_drag: ['Drag', 'ドラッグ'],
  left_mouse_down: ['Press the button', 'ボタンを押す'],
  left_mouse_up: ['Release the button', 'ボタンを離す'],
  scroll: ['Scroll', 'スクロール'],
  type: ['Type', '入力'],
  key: ['Key', 'キー'],
  hold_key: ['Hold', 'キー長押し'],
});
