import { test } from 'vitest';
import { Loopback, launch, restart, startGateway } from '../src/gateway';

test('gives product code a port', () => {
  startGateway({ port: 4300 }); // expect: hardcoded-port
  startGateway({ port: 0, backlog: 4096 }); // quiet: the number is not the port
  restart(4301); // expect: hardcoded-port
});

test('gives a program a port', () => {
  launch(4302, 1); // expect: hardcoded-port
  launch(0, 2048); // quiet: the number is another argument
});

test('listens in memory', () => {
  new Loopback().listen(4300); // quiet: nothing binds
});
