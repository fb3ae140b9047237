pub use acme::start_build;

#[cfg(test)]
mod tests {
    use std::time::Duration;

    #[test]
    #[ntest::timeout(2000)]
    fn receives_for_longer_than_it_may_run() {
        let build = super::start_build();
        build.events().recv_timeout(Duration::from_secs(5)).unwrap(); // expect: budget-exceeds-timeout
    }

    #[test]
    fn has_no_time_out() {
        let build = super::start_build();
        build.events().recv_timeout(Duration::from_secs(600)).unwrap(); // quiet: no time-out
    }
}
