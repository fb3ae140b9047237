use std::time::{Duration, Instant};

#[test]
fn gives_up_in_time() {
    let start = Instant::now();
    acme::dial(Duration::from_millis(100));
    assert!(start.elapsed() < Duration::from_millis(150)); // expect: elapsed-time-assert
    assert!(start.elapsed() >= Duration::from_millis(100)); // quiet: timers are never early
    while !acme::is_idle() {
        assert!(start.elapsed() < Duration::from_secs(5)); // quiet: a deadline
    }
}
