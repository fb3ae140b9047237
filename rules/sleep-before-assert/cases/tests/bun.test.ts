import { Outbox } from 'acme';
import { expect, mock, test } from 'bun:test';

test.each(['a', 'b'])('delivers %s', async (text) => {
  const outbox = new Outbox();
  outbox.enqueue(text);
  await Bun.sleep(25); // expect: sleep-before-assert
  expect(outbox.delivered).toEqual([text]);
});

test('delivers on the next turn', async () => {
  const outbox = new Outbox();
  outbox.enqueue('a');
  await Bun.sleep(0); // quiet: zero delay
  expect(outbox.delivered).toEqual(['a']);
});

test('copes with a slow transport', async () => {
  const transport = mock(async () => {
    await Bun.sleep(25); // quiet: latency in a mock
    return 'accepted';
  });
  expect(await new Outbox({ transport }).sendNow('a')).toBe('accepted');
});

test('batches within its window', async () => {
  const outbox = new Outbox();
  outbox.enqueue('a');
  // flakeratchet: allow(sleep-before-assert) the length of the window is the subject
  await Bun.sleep(25); // quiet: allowed, with a reason
  expect(outbox.batches).toBe(1);
});
