import { createServer } from 'node:http';
import { after, test } from 'node:test';
import { app, connect } from '../src/app';

test('is the only test', async () => {
  const [front, back] = [createServer(app), createServer(app)];
  after(() => front.close()); // expect: unawaited-close
  const client = await connect(front, back);
  after(() => client.close());
  after(() => back.close()); // quiet: nothing comes after it
});
