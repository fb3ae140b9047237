import { jest, test } from '@jest/globals';
import { startBuild } from 'acme';
import { until } from './support/wait';

test('comes before the setting', async () => {
  const build = startBuild();
  await until(() => build.done); // quiet: the setting covers the whole file
});

jest.setTimeout(20_000);
