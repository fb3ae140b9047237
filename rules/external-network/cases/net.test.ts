import { test } from 'vitest';

test('works', async () => {
  await fetch(`https://example.com/${id}`); // expect: external-network
  await fetch('http://localhost:3000/'); // quiet: loopback
  new URL('https://example.com/'); // quiet: only data
  await fetch('https://example.com/', { dispatcher }); // quiet: rerouted
});
