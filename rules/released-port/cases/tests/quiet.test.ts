import { once } from 'node:events';
import { createServer } from 'node:net';
import { test } from 'vitest';
import { serve } from '../src/app';

test('starts', async () => {
  const listener = createServer().listen(0); // quiet: handed over while open
  await once(listener, 'listening');
  await serve({ listener });
});
