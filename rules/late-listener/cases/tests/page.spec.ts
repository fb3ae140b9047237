import { test } from '@playwright/test';

test('downloads', async ({ page }) => {
  await page.getByText('Export').click();
  const file = await page.waitForEvent('download'); // expect: late-listener
  const saved = page.waitForResponse('**/saved'); // quiet: armed first
  await page.getByText('Save').click();
  await saved;
  await page.getByText('Back').click();
  await page.waitForURL('**/home'); // quiet: a state cannot be missed
});
