import { createServer } from 'node:http';
import { afterAll, test } from 'vitest';
import { app, greet } from '../src/app';

const server = createServer(app);

afterAll(() => server.close()); // quiet: it runs when the whole file has ended

test('greets', () => greet(server.listen(0)));
