import { expect, test } from 'vitest';
import { Store } from '../src/store';

test('keeps a value', () => {
  const store = new Store();
  store.put('a', 1);
  if (Math.random() < 0.5) store.compact(); // expect: unseeded-random
  expect(store.get('a')).toBe(1);
});
