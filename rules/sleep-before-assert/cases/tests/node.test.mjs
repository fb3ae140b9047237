import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as timers from 'node:timers/promises';
import { Outbox } from 'acme';

test('sleeps through a namespace, for an unknown time', async () => {
  const outbox = new Outbox();
  outbox.enqueue('a');
  await timers.setTimeout(Number(process.env.FLUSH_MS)); // expect: sleep-before-assert
  assert.deepEqual(outbox.delivered, ['a']);
});

test('races a send against a timer', async () => {
  const sending = new Outbox().sendNow('a');
  const result = await Promise.race([sending, timers.setTimeout(500, 'late')]); // quiet: a guard
  assert.equal(result, 'accepted');
});
