import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { Radio } from '../src/radio';

test('joins a request that is under way', async () => {
  const radio = new Radio();
  const first = radio.ask('news');
  // Wait until the first request has started.
  await sleep(20); // expect: sleep-before-action
  const [one, other] = await Promise.all([first, radio.ask('news')]);
  expect(one).toBe(other);
});

test('waits properly afterwards', async () => {
  const radio = new Radio();
  radio.start();
  // Wait for the radio to start.
  await sleep(20); // quiet: the next wait makes up for it
  await vi.waitFor(() => expect(radio.isOn).toBe(true));
  radio.tune('news');
});

test('survives some use', async () => {
  const radio = new Radio();
  radio.start();
  // Let it run for a bit.
  await sleep(20); // quiet: there is no point that it must reach
  radio.tune('news');
});

test('stops', async () => {
  const radio = new Radio();
  radio.start();
  // Wait for the radio to start.
  await sleep(20); // quiet: to stop it early fails nothing
  radio.stop();
});
