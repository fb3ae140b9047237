import { once } from 'node:events';
import { createServer } from 'node:net';
import { test } from 'vitest';
import { serve } from '../src/app';

test('starts', async () => {
  const listener = createServer().listen(0); // expect: released-port
  await once(listener, 'listening');
  const { port } = listener.address();
  await once(listener.close(), 'close');
  await serve({ port });
});
