import { startBuild } from 'acme';
import { describe, test } from 'bun:test';
import { until } from './support/wait';

describe('with a time-out that bun ignores', () => {
  test('keeps the default', async () => {
    const build = startBuild();
    await until(() => build.done); // expect: budget-exceeds-timeout
  });
}, 60_000);

test('has a time-out of its own', async () => {
  const build = startBuild();
  await until(() => build.done); // quiet: 8 s fits in 10 s
}, 10_000);

test('has no limit', async () => {
  const build = startBuild();
  await until(() => build.done); // quiet: zero switches the time-out off
}, 0);
