import { expect, test } from '@playwright/test';

test('reads the page after a pause', async ({ page: tab }) => {
  await test.step('send', async () => {
    await tab.getByRole('button', { name: 'Send' }).click();
    await tab.waitForTimeout(300); // expect: sleep-before-assert
  });
  expect(await tab.getByRole('status').textContent()).toBe('Sent');
});

test('uses a retrying assertion', async ({ page }) => {
  await page.getByRole('button', { name: 'Send' }).click();
  await page.waitForTimeout(300); // quiet: the assertion is itself a condition wait
  await expect(page.getByRole('status')).toHaveText('Sent');
});
