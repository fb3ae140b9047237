import { expect, test } from 'vitest';
import { deposit, depositAfterSaving } from '../src/account';

const save = async () => {};

test('takes deposits', async () => {
  const pending = [];
  for (let i = 0; i < 100; i++) pending.push(deposit(save));
  expect(await Promise.all(pending)).toHaveLength(100); // expect: racy-update
  await Promise.all([depositAfterSaving(save), depositAfterSaving(save)]); // quiet: one step
  for (let i = 0; i < 100; i++) await deposit(save); // quiet: one at a time
});
