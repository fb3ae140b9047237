import { expect, test } from 'vitest';

test('counts every visit', async () => {
  let visits = 0;
  async function visit() {
    await Promise.resolve();
    visits += 1;
  }
  await Promise.all(Array.from({ length: 100 }, () => visit())); // quiet: one step
  expect(visits).toBe(100);
});
