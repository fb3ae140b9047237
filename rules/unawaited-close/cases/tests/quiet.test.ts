import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterEach, test } from 'node:test';
import { app, greet } from '../src/app';

const server = createServer(app);

afterEach(() => once(server.close(), 'close')); // quiet: waits for the event
afterEach((t, done) => server.close(done)); // quiet: waits for the callback

test('greets', async () => {
  await greet(server.listen(0));
});
