import { expect, test } from '@playwright/test';

test('matchers', async ({ page }) => {
  expect(page.getByText('Paid')).toBeVisible(); // expect: unjoined-task
  expect(page.title()).resolves.toBe('Till'); // expect: unjoined-task
  page.waitForSelector('.receipt'); // expect: unjoined-task
  await expect(page.getByText('Paid')).toBeVisible(); // quiet: awaited
  expect(await page.title()).toBe('Till'); // quiet: it looks once
  void expect(page.getByText('Tip')).toBeHidden(); // quiet: discarded on purpose
});
