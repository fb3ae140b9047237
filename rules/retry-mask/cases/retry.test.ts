import { test } from 'vitest';

test('a', { retry: 2 }, () => {}); // expect: retry-mask
test('b', { retry: 0 }, () => {}); // quiet: no retries
test('c', () => {
  connect({ retry: 3 }); // quiet: an option of the product
});

let attempts = 0;
test('d', { retry: 2 }, () => { // quiet: retrying is its subject
  attempts += 1;
  expect(attempts).toBe(3);
});
