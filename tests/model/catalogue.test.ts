import { costOf, DEFAULT_MODEL, KNOWN_MODELS, capabilitiesOf } from '../../src/model/catalogue';

const none = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, webSearches: 0 };

test('the default model is a known one', () => {
  expect(KNOWN_MODELS.map(({ id }) => id)).toContain(DEFAULT_MODEL);
});

test.each([
  ['claude-opus-5-6', { contextWindow: 1_000_000, thinking: 'adaptive', computer: true, maxImages: 600 }],
  ['claude-opus-9', capabilitiesOf(DEFAULT_MODEL)],
  ['claude-opus-4-8', { thinking: 'adaptive', computer: false }],
  ['claude-haiku-4-5-20251001', { contextWindow: 200_000, thinking: 'budget', computer: false, webSearch: true }],
  ['qwen3:8b', { thinking: 'none', webSearch: false, computer: false, pdfs: false, native: false }],
  ['constructor', { thinking: 'none' }],
])('capabilities of %s', (id, capabilities) => {
  expect(capabilitiesOf(id)).toMatchObject(capabilities);
});

test.each([
  ['claude-opus-5-6', { input: 1e6 }, 4],
  ['claude-opus-5-6', { output: 1e6 }, 20],
  ['claude-opus-5-6', { cacheWrite: 1e6 }, 5],
  ['claude-opus-5-6', { cacheRead: 1e6, webSearches: 3 }, 0.23],
  ['claude-haiku-4-5-20251001', { input: 1e6 }, 1],
  ['claude-haiku-5-5', { input: 100_000 }, 0.01],
  ['claude-haiku-5-5', { input: 100_000, cacheRead: 100_000 }, 0.055],
])('cost on %s of %j', (id, usage, dollars) => {
  expect(costOf(id, { ...none, ...usage })).toBeCloseTo(dollars, 9);
});

test.each(['claude-opus-9', 'qwen3'])('no price is guessed for %s', (id) => {
  expect(costOf(id, { ...none, input: 1000 })).toBeNull();
});
