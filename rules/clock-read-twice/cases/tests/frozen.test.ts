import { expect, test, vi } from 'vitest';
import { receipt } from 'shop';

test('dates', () => {
  vi.spyOn(Date, 'now').mockReturnValue(5);
  expect(receipt().at).toBe(Date.now()); // quiet: the clock is replaced
});
