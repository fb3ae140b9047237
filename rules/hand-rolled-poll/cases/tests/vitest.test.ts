import { Cluster } from 'acme';
import { expect, test, vi } from 'vitest';
import { formed, leaderOf } from './support/cluster';
import { becomesTrue, bestEffort, pause } from './support/wait';

test('uses helpers', async () => {
  const cluster = new Cluster();
  await formed(cluster);
  await bestEffort(() => cluster.stable); // quiet: reported at the loop, not at the call
  expect(await becomesTrue(() => cluster.stable)).toBe(true);
  expect(await leaderOf(cluster)).toBe('a');
});

test('never gives up', async () => {
  const cluster = new Cluster();
  while (!cluster.stable) await pause(10); // expect: hand-rolled-poll
});

test('retries until a call stops throwing', async () => {
  const cluster = new Cluster();
  for (let tries = 0; tries < 20; tries++) { // expect: hand-rolled-poll
    try {
      await cluster.ping();
      break;
    } catch {
      await pause(10);
    }
  }
});

test('watches that no leader appears', async () => {
  const cluster = new Cluster({ quorum: 5 });
  const end = Date.now() + 200;
  while (Date.now() < end) { // quiet: the only early exit is failure
    expect(cluster.leader).toBeUndefined();
    await pause(10);
  }
});

test('adds members one by one', async () => {
  const cluster = new Cluster();
  for (const name of ['a', 'b', 'c']) { // quiet: paces input
    cluster.join(name);
    await pause(10);
  }
});

test('empties a log', () => {
  const cluster = new Cluster();
  while (cluster.log.length > 0) { // quiet: no delay between tries
    cluster.applyNext();
  }
});

test('steps a fake clock', async () => {
  vi.useFakeTimers();
  const cluster = new Cluster();
  while (!cluster.stable) { // quiet: virtual time
    await vi.advanceTimersByTimeAsync(100);
  }
  vi.useRealTimers();
});
