import { expect, test } from 'vitest';

let tries = 0;
let last = 0;
const remember = (value: number) => { last = value; last++; };

test('is tried three times', { retry: 2 }, () => {
  tries += 1;
  remember(1);
});

test('was tried three times', () => {
  expect(tries).toBe(3); // quiet: it is there to check on the test before it
});

test('remembers', () => {
  remember(7);
  expect(last).toBe(8); // quiet: the call has just overwritten it
});

class Tray { items: string[] = []; }
const build = () => ({ tray: new Tray() });
let tray = new Tray();

test('fills a tray', () => {
  tray.items.push('cup');
});

test('builds another', () => {
  ({ tray } = build());
  expect(tray.items).toHaveLength(0); // quiet: its holder has just been replaced
});

test('adds one handler', () => {
  process.on('SIGUSR2', () => {});
  expect(process.listenerCount('SIGUSR2')).toBe(1); // quiet: no other test uses this event
});
