import { afterEach, expect, test } from 'vitest';

function keepFetch() {
  const real = globalThis.fetch;
  afterEach(() => {
    globalThis.fetch = real;
  });
}

keepFetch();

test('works offline', () => {
  globalThis.fetch = undefined; // quiet: a helper declares the hook
  expect(online()).toBe(false);
});

test('works online', () => {
  expect(online()).toBe(true);
});
