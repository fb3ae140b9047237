import { expect, test } from 'vitest';
import { Store } from '../src/store';

test.each([true, false])('keeps a value, compacted: %s', (compacted) => {
  const store = new Store();
  store.put('a', 1);
  if (compacted) store.compact();
  expect(store.get('a')).toBe(1);
});

test('gives a payload back', () => {
  const value = Math.random(); // quiet: any value will do
  expect(new Store().put('a', value)).toBe(value);
});

test('takes either type', () => {
  new Store().put('a', Math.random() > 0.5 ? 'one' : 1); // quiet: only picks a payload
});
