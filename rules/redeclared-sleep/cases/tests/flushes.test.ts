import { test } from 'vitest';

const drain = (ms = 0) => new Promise((resolve) => setTimeout(resolve, ms)); // quiet: every call is a flush

test('drains', async () => {
  await drain();
});
