use example::Settings;

#[test]
fn reads_the_region() {
    unsafe { std::env::set_var("REGION", "north") }; // expect: unrestored-state
    assert_eq!(Settings::from_env().region, "north");
}

#[test]
#[serial_test::serial]
fn has_a_default() {
    assert_eq!(Settings::from_env().region, "south");
}
