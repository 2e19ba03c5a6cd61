import { messages } from './messages';

export const sandboxText = messages({
  failing: [
    'Installed, but not working in the sandbox: {{programs}}.',
    'インストール済みですが、サンドボックス内で動作しません：{{programs}}',
  ],
});
