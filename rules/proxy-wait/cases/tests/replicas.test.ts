import { expect, test, vi } from 'vitest';
import { replica } from 'acme';

test('reaches the other replica', async () => {
  const east = replica();
  const west = replica();
  await vi.waitFor(() => expect(east.size).toBe(1)); // expect: proxy-wait
  expect(west.size).toBe(1);
  await vi.waitFor(() => expect(west.size).toBe(2)); // quiet: waits on what is asserted
  expect(west.last).toBe('jam');
  await vi.waitFor(() => expect(east.size).toBe(3)); // quiet: only that nothing happened
  expect(west.errors).toEqual([]);
});
