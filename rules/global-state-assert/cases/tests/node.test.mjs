import assert from 'node:assert/strict';
import { test } from 'node:test';

test('listens for a signal', () => {
  const before = process.listenerCount('SIGHUP');
  process.on('SIGHUP', () => {});
  assert.equal(process.listenerCount('SIGHUP'), before + 1); // quiet: an earlier reading
});

test('leaves no listener behind', () => {
  const reload = () => {};
  process.on('SIGHUP', reload);
  process.off('SIGHUP', reload);
  assert.equal(process.listenerCount('SIGHUP'), 0); // expect: global-state-assert
});
