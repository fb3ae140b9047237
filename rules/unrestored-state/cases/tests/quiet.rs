use example::Settings;

struct Unset(&'static str);

impl Drop for Unset {
    fn drop(&mut self) {
        unsafe { std::env::remove_var(self.0) };
    }
}

#[test]
#[serial_test::serial]
fn reads_the_region() {
    let _unset = Unset("REGION");
    unsafe { std::env::set_var("REGION", "north") }; // quiet: a guard restores it
    assert_eq!(Settings::from_env().region, "north");
}

#[test]
#[serial_test::serial]
fn has_a_default() {
    assert_eq!(Settings::from_env().region, "south");
}
