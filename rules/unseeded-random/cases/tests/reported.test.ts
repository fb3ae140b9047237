import { expect, test } from 'vitest';
import { Store } from '../src/store';

test('keeps a value', () => {
  const store = new Store();
  store.put('a', 1);
  if (Math.random() < 0.5) store.compact(); // expect: unseeded-random
  expect(store.get('a')).toBe(1);
});

test('links two tills', () => {
  const tills = openTills(4);
  const other = Math.floor(Math.random() * 4); // expect: unseeded-random
  link(tills[0], tills[other]);
  const names = ['tea', 'jam'];
  stock(names[Math.floor(Math.random() * 2)]); // quiet: a word for a payload
});
