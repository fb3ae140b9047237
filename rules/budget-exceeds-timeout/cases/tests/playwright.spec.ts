import { expect, test } from '@playwright/test';

test('polls past the default of 30 s', async ({ page }) => {
  await expect.poll(() => page.title(), { timeout: 45_000 }).toBe('Built'); // expect: budget-exceeds-timeout
});

test('is marked as slow', async ({ page }) => {
  test.slow();
  await expect.poll(() => page.title(), { timeout: 45_000 }).toBe('Built'); // quiet: 90 s
});
