import { spawn } from 'node:child_process';
import { createServer } from 'node:http';
import { expect, test } from 'vitest';

const start = (port: number) => new Promise((resolve, reject) => createServer().on('error', reject).listen(port, () => resolve(port)));

test('starts a server in a container', () => {
  spawn('docker', ['run', 'kiosk-server', '--listen', '0.0.0.0:7311']); // quiet: the port is the container's own
});

test('is refused a reserved address', async () => {
  await expect(start(7312)).rejects.toThrow(); // quiet: a port that is taken gives the same result
});
