import { expect, test, vi } from 'vitest';
import { dial } from 'acme';

test('gives up in time', async () => {
  const start = performance.now();
  await dial({ patience: 100 });
  const took = performance.now() - start;
  expect(took).toBeLessThan(150); // expect: elapsed-time-assert
  expect(took).toBeGreaterThanOrEqual(100); // expect: elapsed-time-assert
  expect(took).toBeGreaterThan(90); // quiet: has slack
});

test('stamps a call', async () => {
  const call = await dial();
  expect(call.startedAt).toBeLessThanOrEqual(Date.now()); // quiet: an order, not a span
});

test('gives up on a fake clock', async () => {
  vi.useFakeTimers();
  const start = Date.now();
  await dial();
  expect(Date.now() - start).toBeLessThan(150); // quiet: virtual time
});
