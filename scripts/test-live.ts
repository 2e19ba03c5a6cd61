import { run } from 'jest';
import { modelSettings } from './preview/server/device';

const { apiKey, baseUrl, api = 'messages', model } = modelSettings(process.env);

if (api !== 'messages' && !model) {
  console.error(`With CONSILIENCE_API=${api}, name the model in CONSILIENCE_MODEL.`);
  process.exitCode = 1;
} else if (apiKey?.trim() || baseUrl) {
  void run(['--runInBand', '--verbose', '--testMatch=**/tests/live/*.live.ts', ...process.argv.slice(2)]);
} else {
  console.error(
    'These tests need an API key in CONSILIENCE_API_KEY, or a local server in CONSILIENCE_BASE_URL. They send about fifteen requests, ' +
      'with made-up notes only, which are billed to that key.',
  );
  process.exitCode = 1;
}
