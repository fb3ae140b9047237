import { expect, it } from 'vitest';
import { Kiln } from 'depot';
import { wait } from '../src/wait';

it('sleeps through a wrapper that is out of sight', async () => {
  const kiln = new Kiln();
  kiln.start();
  await wait(30); // expect: sleep-before-assert
  expect(kiln.state).toBe('hot');
});
