const { setTimeout: sleep } = require('node:timers/promises');
const { Outbox } = require('acme');

describe('an outbox filled by a hook', () => {
  let onSend;

  beforeEach(async () => {
    onSend = jasmine.createSpy('onSend');
    new Outbox({ onSend }).enqueue('a');
    await sleep(30); // expect: sleep-before-assert
  });

  it('has sent its message', () => {
    expect(onSend).toHaveBeenCalledWith('a');
  });
});
