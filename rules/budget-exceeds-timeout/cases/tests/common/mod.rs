use std::time::{Duration, Instant};

pub const BUDGET: Duration = Duration::from_secs(2 * 4);

pub fn wait_until(label: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + BUDGET;
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {label}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
