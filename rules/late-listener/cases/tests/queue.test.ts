import { once } from 'node:events';
import { test } from 'vitest';
import { connect, kitchen, orders } from 'shop';

test('events', async () => {
  await orders.add('soup');
  await new Promise((resolve) => kitchen.on('served', resolve)); // expect: late-listener
  await orders.send('bread');
  await once(kitchen, 'served'); // expect: late-listener
  await orders.add('cake', { delay: 5000 });
  await once(kitchen, 'served'); // quiet: the order is put off
  await kitchen.stop();
  await once(kitchen, 'dark'); // quiet: an object's own event has a set order
  const line = await connect();
  await once(line, 'ready'); // quiet: there was nothing to listen to before
  await orders.add('tea');
  await new Promise((resolve) => { // quiet: the cause comes after the listener
    kitchen.on('served', resolve);
    kitchen.resume();
  });
});
