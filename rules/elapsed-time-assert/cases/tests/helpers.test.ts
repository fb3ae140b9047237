import { expect, test } from 'vitest';
import { ring } from 'bell';
import { timed } from './support/timed';

test('a field of a result', async () => {
  const { result, took } = await timed(ring);
  expect(took).toBeLessThan(80); // expect: elapsed-time-assert
  expect(result.volume).toBeLessThan(80); // quiet: another field
});
