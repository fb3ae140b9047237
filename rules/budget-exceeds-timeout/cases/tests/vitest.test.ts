import { execFileSync } from 'node:child_process';
import { startBuild } from 'acme';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { pause, SECOND, until } from './support/wait';

test('reaches the default budget of a helper twice', async () => {
  const build = startBuild();
  await until(() => build.started); // expect: budget-exceeds-timeout
  await until(() => build.done); // quiet: a test is reported once
});

test('leaves too little headroom', async () => {
  const build = startBuild();
  await vi.waitFor(() => expect(build.done).toBe(true), { timeout: 4.5 * SECOND }); // expect: budget-exceeds-timeout
});

test('leaves just enough headroom', async () => {
  const build = startBuild();
  await until(() => build.started, 4000); // quiet: 4 s and 1 s of headroom fit in 5 s
  await until(() => build.done, 4000); // quiet: budgets are not added up
});

test('pauses for almost the whole time-out', async () => {
  await pause(4500); // quiet: a pause needs no headroom
});

test('has a short time-out', async () => {
  const build = startBuild();
  await until(() => build.done, 750); // quiet: the headroom is a fifth of 1 s
}, 1000);

test('runs a subprocess', () => {
  execFileSync('make', ['all'], { timeout: 30_000 }); // expect: budget-exceeds-timeout
});

test('takes its budget from the environment', async () => {
  const build = startBuild();
  await until(() => build.done, Number(process.env.BUILD_MS)); // quiet: unknown budget
});

test('takes its time-out from the environment', { timeout: Number(process.env.CAP_MS) }, async () => {
  const build = startBuild();
  await until(() => build.done); // quiet: unknown time-out
});

describe('with a time-out on the suite', { timeout: 60_000 }, () => {
  beforeAll(async () => {
    const build = startBuild();
    await until(() => build.done, 20_000); // expect: budget-exceeds-timeout
  });

  test('inherits it', async () => {
    const build = startBuild();
    await until(() => build.done, 20_000); // quiet: the suite's time-out covers its tests
  });
});

test('sleeps on a fake clock', async () => {
  vi.useFakeTimers();
  await Promise.all([pause(60_000), vi.advanceTimersByTimeAsync(60_000)]); // quiet: virtual time
  vi.useRealTimers();
});
