let taps = 0;
let swipes = 0;

QUnit.module('a pad', {
  beforeEach() {
    taps = 0;
  },
});

QUnit.test('is touched', (assert) => {
  taps++;
  swipes++;
  assert.ok(taps);
});

QUnit.test('starts untouched', (assert) => {
  assert.equal(taps, 0); // quiet: an option of the module resets it
  assert.equal(swipes, 0); // expect: global-state-assert
});
