import * as http from 'node:http';
import { type AddressInfo, connect, createServer as tcpServer } from 'node:net';
import { expect, test, vi } from 'vitest';
import { ADMIN_PORT, serveOn } from './support/server';

test('listens on a literal', () => {
  const server = http.createServer();
  server.listen(4200); // expect: hardcoded-port
});

test('passes an imported constant as an option', () => {
  tcpServer().listen({ host: '127.0.0.1', port: ADMIN_PORT }); // expect: hardcoded-port
});

test('passes a port to a helper', () => {
  serveOn(4220); // expect: hardcoded-port
});

test('adds a random offset to a base', () => {
  const port = 20_000 + Math.floor(Math.random() * 1000);
  http.createServer().listen(port); // expect: hardcoded-port
});

test('lets the system choose', () => {
  const server = http.createServer();
  server.listen(0); // quiet: port 0
  const { port } = server.address() as AddressInfo;
  connect(port, '127.0.0.1');
  serveOn(0); // quiet: port 0 through a helper
  tcpServer().listen('/run/acme/control.sock'); // quiet: a socket path
});

test('only mentions a port', () => {
  connect(5432, '127.0.0.1'); // quiet: only dialled
  expect(new URL('http://localhost:4200/').port).toBe('4200'); // quiet: only data
});

test('listens on a mock', () => {
  const server = { listen: vi.fn() };
  server.listen(4200); // quiet: a mock
  expect(server.listen).toHaveBeenCalledOnce();
});

test('uses a port that is registered elsewhere', () => {
  // flakeratchet: allow(hardcoded-port) the identity provider only redirects to this port
  http.createServer().listen(4230); // quiet: allowed, with a reason
});
