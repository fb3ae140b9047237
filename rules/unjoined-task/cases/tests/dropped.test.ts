import { waitFor } from '@testing-library/dom';
import { expect, test } from 'vitest';
import { pay, till } from 'shop';

test('waits and lists', async () => {
  waitFor(() => expect(till.isOpen).toBe(true)); // expect: unjoined-task
  await [1, 2].map(async (amount) => pay(amount)); // expect: unjoined-task
  await Promise.all([1, 2].map(async (amount) => pay(amount))); // quiet: joined
  expect(till.drawer).toBeVisible(); // quiet: this library's matcher is synchronous
});
