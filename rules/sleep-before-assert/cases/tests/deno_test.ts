import { assertEquals } from 'jsr:@std/assert';
import { delay } from '@std/async';
import { Outbox } from 'acme';

Deno.test({
  name: 'delivers',
  async fn() {
    const outbox = new Outbox();
    outbox.enqueue('a');
    await delay(30); // expect: sleep-before-assert
    assertEquals(outbox.delivered, ['a']);
  },
});
