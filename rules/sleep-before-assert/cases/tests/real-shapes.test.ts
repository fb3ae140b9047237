import { screen } from '@testing-library/react';
import { open, route } from 'acme';
import { expect, test } from 'vitest';
import { wait } from '../src/abortable';

test('shows the total', async () => {
  await wait(20); // expect: sleep-before-assert
  screen.getByText('3 items');
});

test('answers slowly', () => {
  route(async (request) => {
    await wait(5); // quiet: a handler checks only what it was given
    expect(request.method).toBe('GET');
  });
});

test('drops an idle line', async () => {
  const line = open({ idleTimeout: 30 });
  await wait(60); // quiet: outlasts a limit that the test set, and the line has ended
  await expect(line.ping()).rejects.toThrow();
});

test('forgets an entry', async () => {
  const store = open();
  store.expireIn('tea', process.env.SHELF_LIFE);
  // let the entry expire
  await wait(1100); // quiet: waits out a lifetime whose length is out of sight
  expect(store.status('tea')).toBe('gone');
});
