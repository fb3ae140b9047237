import test from 'node:test';
import { startBuild } from 'acme';
import { until } from './support/wait';

test('has no time-out', async () => {
  const build = startBuild();
  await until(() => build.done); // quiet: this runner sets no time-out
});
