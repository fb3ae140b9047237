import { test } from 'vitest';

const download = async (url) => (await fetch(`${url}/prices`)).json();
const describeLink = (url) => `see ${url}`;

test('through helpers', async () => {
  await download('https://prices.example.com'); // expect: external-network
  await download('http://localhost:8080'); // quiet: loopback
  describeLink('https://prices.example.com'); // quiet: the helper does not connect
  await fetch('/login?next=https://prices.example.com'); // quiet: a relative address
});
