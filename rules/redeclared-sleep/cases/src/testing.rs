pub(crate) fn breathe(ms: u64) { // expect: redeclared-sleep
    std::thread::sleep(std::time::Duration::from_millis(ms));
}
