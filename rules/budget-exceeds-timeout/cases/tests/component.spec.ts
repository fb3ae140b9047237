import { expect, test } from '@playwright/experimental-ct-react';

test('shows the till', async ({ page }) => {
  await expect(page.getByRole('main')).toBeVisible({ timeout: 9_000 }); // quiet: Playwright allows 30 s
});

test('prints the receipt', async ({ page }) => {
  await expect(page.getByRole('note')).toBeVisible({ timeout: 45_000 }); // expect: budget-exceeds-timeout
});
