import { createServer } from 'node:http';
import { afterEach, test } from 'node:test';
import { app, greet } from '../src/app';

const server = createServer(app);

afterEach(() => server.close()); // expect: unawaited-close

test('greets', async () => {
  await greet(server.listen(0));
});
