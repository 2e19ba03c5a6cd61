import type { Page } from 'playwright-core';

/** The browser reports only tasks over 50 ms, so 0 means that there was none. */
export async function longestTask(page: Page, work: () => Promise<unknown>): Promise<number> {
  const finish = await page.evaluateHandle(() => {
    const tasks: PerformanceEntry[] = [];
    const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
    observer.observe({ type: 'longtask' });
    return () => {
      tasks.push(...observer.takeRecords());
      observer.disconnect();
      return Math.max(0, ...tasks.map(({ duration }) => duration));
    };
  });
  await work();
  return finish.evaluate((longest) => longest());
}
