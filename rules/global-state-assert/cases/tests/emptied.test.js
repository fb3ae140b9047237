const { afterEach, expect, test } = require('@jest/globals');
const tape = require('../src/tape');

let mode = 0;
const choose = (isFast) => (isFast ? (mode = 12) : mode++);

afterEach(() => tape.wipe());

test('one', () => {
  tape.record(1);
  expect(tape.play()).toHaveLength(1); // quiet: the hook empties it under another name
  choose(true);
  expect(mode).toBe(12); // quiet: the test has just set it
});

test('two', () => {
  tape.record(2);
  choose(false);
});
