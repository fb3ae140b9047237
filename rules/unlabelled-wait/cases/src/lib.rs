use std::time::Duration;

#[cfg(test)]
mod setup;

pub fn back_off() {
    std::thread::sleep(Duration::from_millis(100)); // quiet: product code
}

#[cfg(all(test, unix))]
mod tests {
    use crate::setup::started_uploader;

    #[test]
    fn touches_a_file() {
        started_uploader().touch("a");
    }
}
