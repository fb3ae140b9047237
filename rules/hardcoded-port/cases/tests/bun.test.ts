import { test } from 'bun:test';

test('serves on a fixed port', () => {
  Bun.serve({ port: 4250, fetch: () => new Response('ok') }); // expect: hardcoded-port
});

test('serves on any port', () => {
  Bun.serve({ port: 0, fetch: () => new Response('ok') }); // quiet: port 0
});
