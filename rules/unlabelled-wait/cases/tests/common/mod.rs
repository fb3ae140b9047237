use std::time::{Duration, Instant};

pub fn wait_until(label: Option<&str>, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(2);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up: {label:?}");
        std::thread::sleep(Duration::from_millis(5)); // role: poll-step
    }
}
