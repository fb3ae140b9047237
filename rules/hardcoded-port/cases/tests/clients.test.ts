import { spawn } from 'node:child_process';
import { createServer } from 'node:net';
import { test } from 'vitest';

const port = 4801;

test('starts the real server', () => {
  spawn('shop-server', ['--port', String(port)]); // expect: hardcoded-port
});

test('is reached by a worker', () => {
  createServer().listen(port); // expect: hardcoded-port
  spawn('start-worker', ['--port', String(port)]); // quiet: it is told where the server is
});

test('starts a patient server', () => {
  spawn('shop-server', ['--listen-timeout', '5000']); // quiet: a duration
});
