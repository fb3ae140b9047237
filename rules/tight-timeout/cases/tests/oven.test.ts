import { expect, test, vi } from 'vitest';
import { oven } from 'shop';

test('limits', async () => {
  await Promise.race([
    oven.heat(),
    new Promise((_, reject) => setTimeout(() => reject(new Error('cold')), 80)), // expect: tight-timeout
  ]);
  await vi.waitFor(() => expect(oven.isHot).toBe(true), { timeout: 100 }); // quiet: a poll on one thread
  const guard = setTimeout(() => expect.fail('cold'), 3000); // quiet: ample
  clearTimeout(guard);
  oven.use(() => new Promise((_, reject) => setTimeout(() => reject(new Error('fuse')), 5))); // quiet: a mock that fails late
});

test('a cap', async () => {
  await new Promise((resolve) => setTimeout(resolve, 50));
}, 150); // expect: tight-timeout
