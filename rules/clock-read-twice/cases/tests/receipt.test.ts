import { expect, test } from 'vitest';
import { receipt } from 'shop';

test('dates', () => {
  expect(receipt().day).toBe(new Date().toISOString().slice(0, 10)); // expect: clock-read-twice
  expect(receipt()).toEqual({ total: 0, at: Date.now() }); // expect: clock-read-twice
  expect(receipt().at).toBeCloseTo(Date.now(), -3); // quiet: a tolerance
  expect(receipt().year).toBe(new Date().getFullYear()); // quiet: it changes once a year
  const now = Date.now();
  const printed = receipt({ now });
  expect(printed.at).toBe(now); // quiet: both sides have one reading
});
