const { setTimeout: sleep } = require('node:timers/promises');
const { describe, it } = require('mocha');

describe('build', function () {
  it('pauses past the default of 2 s', async function () {
    await sleep(2500); // expect: budget-exceeds-timeout
  });

  it('raises its time-out', async function () {
    this.timeout(4000);
    await sleep(2500); // quiet: the test raised its time-out
  });
});
