import { Outbox } from 'acme';
import test from 'ava';
import delay from 'delay';

test.serial('delivers', async (t) => {
  const outbox = new Outbox();
  outbox.enqueue('a');
  await delay(30); // expect: sleep-before-assert
  t.deepEqual(outbox.delivered, ['a']);
});
