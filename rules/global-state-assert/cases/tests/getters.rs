use cases::pool;

#[test]
fn leases() {
    let mut pool = pool::open();
    pool.lease(1);
    assert_eq!(pool.leased(), 1); // expect: global-state-assert
}

#[test]
fn queues() {
    let mut pool = pool::open();
    pool.lease(2);
    assert_eq!(pool.queued(), 1); // quiet: a field of this test's own instance
}
