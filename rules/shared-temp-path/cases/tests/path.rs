use std::{env, fs};

#[test]
fn works() {
    fs::write(env::temp_dir().join("a"), "").unwrap(); // expect: shared-temp-path
    fs::write(format!("/tmp/a-{}", id()), "").unwrap(); // quiet: a unique suffix
}
