use std::time::Duration;

fn chore() { // quiet: too short to wait for anything, so it stands in for work
    std::thread::sleep(Duration::from_micros(20));
}

#[test]
fn measures_a_chore() {
    assert!(shop::measure(|| chore()) > Duration::ZERO);
}
