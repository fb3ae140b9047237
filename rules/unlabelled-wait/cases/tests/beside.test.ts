import { expect, test, vi } from 'vitest';
import { nap } from '../src/naps';
import { Till } from '../src/till';

let drawer = new Promise((resolve) => { // quiet: a value that a mock gives late
  setTimeout(() => resolve('open'), 30);
});
const bank = { drawer: async () => drawer };

test('takes a drawer that is stuck', async () => {
  drawer = Promise.reject(new Error('stuck'));
  await expect(new Till(bank).open()).rejects.toThrow();
});

test('lets go of its receipts', async () => {
  const till = new Till(bank);
  await vi.waitFor(async () => {
    till.sweep();
    await nap(30); // quiet: it sits inside a retrying wait
    expect(till.receipts).toEqual([]);
  });
});

test('closes', () =>
  new Promise<void>((resolve) => {
    const till = new Till(bank);
    const looking = setInterval(() => {
      if (till.isClosed) resolve();
    }, 10);
    setTimeout(() => { // quiet: the deadline of the poll above
      clearInterval(looking);
      expect(till.isClosed).toBe(true);
    }, 900);
  }));

test('counts the time that it has been open', async () => {
  const till = new Till(bank);
  await nap(30); // expect: unlabelled-wait
  expect(till.uptime).toBeGreaterThan(25);
});
