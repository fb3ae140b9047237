use std::{thread, time::Duration};

#[cfg(test)]
mod delivery_tests;

pub fn warm_up(pool: &acme::Pool) {
    thread::sleep(Duration::from_millis(200)); // quiet: product code
    assert!(pool.size() > 0);
}

/// ```
/// std::thread::sleep(std::time::Duration::from_millis(50)); // quiet: a doctest
/// assert_eq!(cases::outbox().attempts(), 1);
/// ```
pub fn outbox() -> acme::Outbox {
    acme::Outbox::start()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sleeps_through_the_parents_import() {
        let outbox = outbox();
        outbox.enqueue("a");
        thread::sleep(Duration::from_millis(50)); // expect: sleep-before-assert
        assert_eq!(outbox.delivered(), ["a"]);
    }
}
