use std::thread::sleep as nap;
use std::time::Duration;

const FLUSH: Duration = Duration::from_millis(40);

#[test]
fn sleeps_under_an_alias_for_a_named_time() {
    let outbox = crate::outbox();
    outbox.enqueue("a");
    // The worker needs a moment to pick it up.
    nap(FLUSH); // expect: sleep-before-assert
    assert_eq!(outbox.attempts(), 1);
}
