use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

#[test]
fn counts_every_visit() {
    let visits = AtomicU32::new(0);
    std::thread::scope(|scope| {
        for _ in 0..100 {
            scope.spawn(|| visits.fetch_add(1, SeqCst)); // quiet: atomic
        }
    });
    assert_eq!(visits.load(SeqCst), 100);
}
