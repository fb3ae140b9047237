import { beforeEach, test } from 'vitest';

beforeEach((context) => {
  if (!process.env.PRICES_TOKEN) context.skip();
});

test('asks the real service', async () => {
  await fetch('https://prices.example.com'); // quiet: it runs only for those who ask
});
