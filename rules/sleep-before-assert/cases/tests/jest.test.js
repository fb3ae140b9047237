const { promisify } = require('node:util');
const { Outbox } = require('acme');

const wait = promisify(setTimeout);

test('waits through promisify', async () => {
  const onSend = jest.fn();
  new Outbox({ onSend }).enqueue('a');
  await wait(30); // expect: sleep-before-assert
  expect(onSend).toHaveBeenCalledWith('a');
});

test('pauses after its last assertion', async () => {
  const outbox = new Outbox();
  expect(outbox.close()).toBe(true);
  await wait(30); // quiet: no assertion follows in this test
});

test('shows a snippet', () => {
  const snippet = 'await wait(30); expect(sent).toBe(1);'; // quiet: code inside a string
  expect(snippet).toContain('wait');
});
