import { expect, test } from 'vitest';
import { load } from '../src/stock';

test('loads each shelf', () => {
  ['top', 'bottom'].forEach(async (shelf) => { // expect: unjoined-task
    expect(await load(shelf)).toHaveLength(2);
  });
});

test('returns the chain', () => {
  return load().then((stock) => expect(stock).toHaveLength(2)); // quiet: returned
});
