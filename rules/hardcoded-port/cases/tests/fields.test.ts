import { spawn } from 'node:child_process';
import { createServer } from 'node:net';
import { multiaddr } from '@multiformats/multiaddr';
import { test } from 'vitest';
import { Kiosk } from '../src/kiosk';

const usual = { port: 7301 };

const settings = {
  port: 7302, // expect: hardcoded-port
};

const openKiosk = (more: object) => new Kiosk({ ...more }).open();

test('fields', () => {
  const kiosk = new Kiosk({ port: 7303 }); // expect: hardcoded-port
  kiosk.open();
  new Kiosk({ port: 7304 }); // quiet: it is never opened
  new Kiosk({ till: { port: 7305 } }).open(); // quiet: another option is the one that is bound
});

test('spreads', () => {
  openKiosk({ ...usual }); // expect: hardcoded-port
  openKiosk({ ...usual, port: 0 }); // quiet: the later option wins
  createServer().listen(settings.port); // quiet: reported at the setting
});

test('multiaddresses', (node) => {
  node.listen(multiaddr('/ip4/127.0.0.1/tcp/7306/ws')); // expect: hardcoded-port
  node.listen(multiaddr('/ip4/127.0.0.1/tcp/0/ws')); // quiet: the system chooses
  node.listen(multiaddr('/ip4/10.0.0.1/tcp/7307/p2p-circuit')); // quiet: a relay listens there
});

test('programs', () => {
  spawn('kiosk', ['serve', '--port', '7308']); // expect: hardcoded-port
  spawn('kiosk', ['query', '--port', '7309']); // quiet: a client
  spawn('kiosk', ['serve', '--port=0', '--upstream=7310']); // quiet: that flag is for something else
  const guessed = Math.floor(Math.random() * 500) + 20000; // expect: hardcoded-port
  const flags = [`--listen=127.0.0.1:${guessed}`];
  spawn('kiosk', flags); // quiet: reported where the port is worked out
});

test('a library that takes its port first', (Depot) => {
  new Depot({ port: 7312 }).listen(); // expect: hardcoded-port
  new Depot({ plugins: [new Redis({ port: 7314 })] }).listen(); // quiet: the port of a client
  new Depot({ database: { port: 7313 } }).listen(); // quiet: that one is dialled
});
