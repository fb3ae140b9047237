use std::time::{Duration, Instant};

pub const FLUSH_MS: u64 = 40;

pub fn pause(ms: u64) {
    std::thread::sleep(Duration::from_millis(ms)); // quiet: each call is the delay
}

pub fn wait_until(label: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(2);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {label}");
        pause(5); // quiet: a step of a poll
    }
}
