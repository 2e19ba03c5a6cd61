test('an old installer gets URL.canParse and AbortSignal.any', async () => {
  const [{ canParse }, { any }] = [URL, AbortSignal];
  Object.assign(URL, { canParse: undefined });
  Object.assign(AbortSignal, { any: undefined });
  try {
    await import('../../src/platform/polyfills');
    expect([URL.canParse('https://a.test'), URL.canParse('a'), URL.canParse('a', 'https://a.test')]).toEqual([
      true,
      false,
      true,
    ]);
    const [first, second] = [new AbortController(), new AbortController()];
    const either = AbortSignal.any([first.signal, second.signal]);
    expect(either.aborted).toBe(false);
    second.abort('stop');
    expect([either.reason, AbortSignal.any([first.signal, second.signal]).reason]).toEqual(['stop', 'stop']);
  } finally {
    Object.assign(URL, { canParse });
    Object.assign(AbortSignal, { any });
  }
});
