import { expect, it } from 'vitest';
import { Kiln, lightKiln, settings } from 'depot';
import { pace, wait } from '../src/wait';

it('sleeps through a wrapper that is out of sight', async () => {
  const kiln = new Kiln();
  kiln.start();
  await wait(30); // expect: sleep-before-assert
  expect(kiln.state).toBe('hot');
});

it('wait', async () => {
  const kiln = lightKiln();
  await wait(30); // expect: sleep-before-assert
  expect(kiln.state).toBe('hot');
});

it('is given a setting of which nothing is known', async () => {
  const kiln = lightKiln();
  await pace.rest(settings.soak); // expect: sleep-before-assert
  expect(kiln.state).toBe('hot');
});

it('awaits a matcher that looks a single time', async () => {
  const kiln = lightKiln();
  await wait(30); // expect: sleep-before-assert
  await expect(kiln.lamp).toBeVisible();
});

it('awaits a matcher that tries again', async () => {
  const kiln = lightKiln();
  await wait(30); // purpose: other
  await expect.element(kiln.lamp).toBeVisible();
});
