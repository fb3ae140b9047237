import { test } from '@playwright/test';

test.describe('members page', () => {
  test('reloads until a member shows', async ({ page }) => {
    do { // expect: hand-rolled-poll
      await page.waitForTimeout(100);
      await page.reload();
    } while ((await page.getByRole('row').count()) === 0);
  });

  test('keeps a loop on purpose', async ({ page }) => {
    // flakeratchet: allow(hand-rolled-poll) copies the polling of the old client
    while (!(await page.getByRole('row').isVisible())) { // quiet: allowed, with a reason
      await page.waitForTimeout(100);
    }
  });
});
