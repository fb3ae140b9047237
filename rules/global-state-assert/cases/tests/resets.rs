use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use serial_test::serial;

static UNGUARDED: AtomicUsize = AtomicUsize::new(0);
static SERIALISED: AtomicUsize = AtomicUsize::new(0);
static LOCKED: AtomicUsize = AtomicUsize::new(0);
static TURN: Mutex<()> = Mutex::new(());

#[test]
#[serial]
fn resets_while_an_unmarked_test_runs() {
    UNGUARDED.store(0, SeqCst);
    UNGUARDED.fetch_add(1, SeqCst);
    assert_eq!(UNGUARDED.load(SeqCst), 1); // expect: global-state-assert
}

#[test]
fn is_not_marked_serial() {
    UNGUARDED.fetch_add(2, SeqCst);
}

#[test]
#[serial]
fn resets_in_series() {
    SERIALISED.store(0, SeqCst);
    SERIALISED.fetch_add(1, SeqCst);
    assert_eq!(SERIALISED.load(SeqCst), 1); // quiet: reset, and every writer is serial
}

#[test]
#[serial]
fn also_runs_in_series() {
    SERIALISED.fetch_add(2, SeqCst);
}

#[test]
fn resets_under_a_lock() {
    let _turn = TURN.lock().unwrap();
    LOCKED.store(0, SeqCst);
    LOCKED.fetch_add(1, SeqCst);
    assert_eq!(LOCKED.load(SeqCst), 1); // quiet: reset, and every writer takes the lock
}

#[test]
fn takes_the_same_lock() {
    let _turn = TURN.lock().unwrap();
    LOCKED.fetch_add(2, SeqCst);
}
