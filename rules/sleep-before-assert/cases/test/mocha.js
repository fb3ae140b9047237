const assert = require('node:assert');
const { Outbox } = require('acme');

describe('outbox', function () {
  this.timeout(3000);

  it('asserts in a timer callback', function (done) {
    const outbox = new Outbox();
    outbox.enqueue('a');
    setTimeout(() => { // expect: sleep-before-assert
      assert.strictEqual(outbox.delivered.length, 1);
      done();
    }, 40);
  });

  it('only fails from a timer', function (done) {
    const outbox = new Outbox();
    const timer = setTimeout(() => done(new Error('not sent')), 1000); // quiet: a guard
    outbox.on('sent', (text) => {
      clearTimeout(timer);
      assert.strictEqual(text, 'a');
      done();
    });
    outbox.enqueue('a');
  });
});
