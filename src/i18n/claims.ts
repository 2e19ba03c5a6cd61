import { messages } from './messages';

export const claimText = messages({
  mark: ['Not in the source', '出典に見当たりません'],
  detail: [
    'Not in the passages cited: {{items}}. Click to ask the agent to check.',
    '引用された箇所に見当たりません：{{items}}。クリックすると、エージェントに確認を頼みます。',
  ],
  request: [
    'Please check this in your reply: {{items}}. It is not in the passages that you cited for it ({{links}}). Read the source again, then correct it or say where it comes from.',
    '回答にある次の内容を確認してください：{{items}}。根拠として引用された箇所（{{links}}）には見当たりません。出典を読み直して、訂正するか、どこから得た内容かを教えてください。',
  ],
  isPrivate: [
    'The source is now private, so the agent cannot check it.',
    '出典が非公開になったため、エージェントは確認できません。',
  ],
});
