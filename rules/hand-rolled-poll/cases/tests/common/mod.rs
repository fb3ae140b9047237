use std::thread::sleep;
use std::time::{Duration, Instant};

pub const STEP: Duration = Duration::from_millis(5);

pub fn wait_until(label: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(2);
    while !holds() { // quiet: the shared helper, and it panics
        assert!(Instant::now() < deadline, "gave up waiting until {label}");
        sleep(STEP);
    }
}

pub fn best_effort(mut holds: impl FnMut() -> bool) {
    for _ in 0..100 { // expect: hand-rolled-poll
        if holds() {
            return;
        }
        sleep(STEP);
    }
}
