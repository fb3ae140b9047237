import { screen } from '@testing-library/react';
import { open, route } from 'acme';
import { expect, test, vi } from 'vitest';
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

test('stamps an edit', async () => {
  const note = await open().create('tea');
  await wait(5); // quiet: only moves the clock on
  const edited = await note.rename('jam');
  expect(edited.name).toBe('jam');
  expect(edited.updatedAt).toBeGreaterThan(note.updatedAt);
});

test('rings the bell', async () => {
  const bell = open().spy();
  await open().waitForCalls([bell]);
  await wait(20); // quiet: checks what was already awaited
  expect(open().heard(bell, 'ding')).toBe(true);
});

test('stops retrying', async () => {
  const onRetry = vi.fn();
  const line = open({ onRetry });
  await vi.waitFor(() => expect(onRetry).toHaveBeenCalledTimes(2));
  line.close();
  await wait(20); // quiet: still the count that was awaited
  expect(onRetry).toHaveBeenCalledTimes(2);
});
