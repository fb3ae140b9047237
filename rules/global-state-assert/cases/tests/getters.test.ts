import { describe, expect, test } from 'vitest';
import { openChannel } from '../src/channel';

test('joins', () => {
  const channel = openChannel();
  channel.join('ada');
  expect(channel.members()).toEqual(['ada']); // expect: global-state-assert
  expect(channel.has('ada')).toBe(true); // quiet: looks up its own entry
});

test('counts and sends', () => {
  const channel = openChannel();
  channel.join('bob');
  channel.send('hello');
  expect(channel.population).toBe(1); // expect: global-state-assert
  expect(channel.backlog).toBe(1); // quiet: a field of this test's own instance
});

describe('one instance for the suite', () => {
  const channel = openChannel();

  test('sends', () => {
    channel.send('one');
    expect(channel.backlog).toBe(1); // expect: global-state-assert
  });

  test('sends again', () => channel.send('two'));
});
