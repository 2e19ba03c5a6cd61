import { timeOf } from '../../src/ui/thread/call-time';

test('calls that overlap count once, and the pause between replies not at all', () => {
  const calls = [
    { startedAt: 60_000, durationMs: 100 },
    { startedAt: 1000, durationMs: 400 },
    { startedAt: 1100, durationMs: 100 },
    { startedAt: 1300, durationMs: 200 },
    {},
  ];
  expect(timeOf(calls)).toBe('0.6s');
  expect(timeOf([{}])).toBeUndefined();
});
