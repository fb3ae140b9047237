use std::env;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};

static TURN: Mutex<()> = Mutex::new(());

struct Guard(&'static str);

impl Guard {
    fn set(key: &'static str, value: &str) -> Self {
        env::set_var(key, value);
        Self(key)
    }
}

static SCRATCH: LazyLock<PathBuf> = LazyLock::new(shop::scratch);

fn enter_scratch() {
    env::set_var("TMPDIR", SCRATCH.as_path()); // quiet: one value for the whole process
    env::set_current_dir(shop::scratch()).unwrap(); // expect: parallel-state-change
}

#[test]
fn east() {
    let _guard = Guard::set("DEPOT", "east"); // expect: parallel-state-change
    env::set_var("LOG", "debug"); // quiet: every test gives it this value
    enter_scratch(); // quiet: reported in the helper
}

#[test]
fn nowhere() {
    env::remove_var("DEPOT"); // expect: parallel-state-change
    env::set_var("LOG", "debug");
    enter_scratch();
}

#[test]
fn locked() {
    let _turn = TURN.lock().unwrap();
    env::set_var("TILL", "one"); // quiet: each test of this key takes the lock
}

#[test]
fn locked_too() {
    let _turn = TURN.lock().unwrap();
    env::set_var("TILL", "two");
}

#[test]
#[cfg(unix)]
fn on_unix() {
    env::set_var("SHELL", "sh"); // quiet: the other test is for another system
}

#[test]
#[cfg(windows)]
fn on_windows() {
    env::set_var("SHELL", "cmd");
}
