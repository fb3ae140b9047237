import { expect, test } from 'vitest';

test('counts every visit', async () => {
  let visits = 0;
  async function visit() {
    const before = visits;
    await Promise.resolve();
    visits = before + 1;
  }
  await Promise.all(Array.from({ length: 100 }, () => visit())); // expect: racy-update
  expect(visits).toBe(100);
});
