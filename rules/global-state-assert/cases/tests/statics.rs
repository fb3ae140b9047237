use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{LazyLock, Mutex};

static STOCK: LazyLock<Mutex<HashMap<&str, u32>>> = LazyLock::new(Mutex::default);
static CURRENCIES: [&str; 2] = ["EUR", "GBP"];

lazy_static::lazy_static! {
    static ref RECEIPTS: Mutex<Vec<&'static str>> = Mutex::new(Vec::new());
}

thread_local! {
    static BASKET: RefCell<Vec<&'static str>> = RefCell::new(Vec::new());
}

#[test]
fn sells_tea() {
    STOCK.lock().unwrap().insert("tea", 1);
    RECEIPTS.lock().unwrap().push("tea");
    BASKET.with_borrow_mut(|basket| basket.push("tea"));
    assert_eq!(STOCK.lock().unwrap().len(), 1); // expect: global-state-assert
    assert_eq!(*RECEIPTS.lock().unwrap(), ["tea"]); // expect: global-state-assert
    assert_eq!(BASKET.with_borrow(Vec::len), 1); // quiet: thread-local
}

#[test]
fn sells_jam() {
    STOCK.lock().unwrap().insert("jam", 1);
    RECEIPTS.lock().unwrap().push("jam");
    BASKET.with_borrow_mut(|basket| basket.push("jam"));
    assert!(STOCK.lock().unwrap().contains_key("jam")); // quiet: looks up its own entry
    assert_eq!(CURRENCIES.len(), 2); // quiet: never changed
}

#[test]
fn counts_in_a_static_of_its_own() {
    static REFUNDS: AtomicUsize = AtomicUsize::new(0);
    REFUNDS.fetch_add(1, SeqCst);
    assert_eq!(REFUNDS.load(SeqCst), 1); // quiet: no other test can reach it
}
