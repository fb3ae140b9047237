use std::time::Duration;

pub fn pause(ms: u64) { // quiet: the shared helper
    std::thread::sleep(Duration::from_millis(ms));
}
