import { expect, test } from 'vitest';
import { load } from '../src/stock';

test('loads the stock', async () => {
  await load().then((stock) => expect(stock).toHaveLength(2)); // quiet: awaited
});
