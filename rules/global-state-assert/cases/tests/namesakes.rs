mod first {
    use std::sync::atomic::{AtomicU32, Ordering};

    static CALLS: AtomicU32 = AtomicU32::new(0);

    fn ring() {
        CALLS.fetch_add(1, Ordering::SeqCst);
    }

    #[test]
    fn counts() {
        ring();
        assert_eq!(CALLS.load(Ordering::SeqCst), 1); // quiet: the other `ring` is another function
    }
}

mod second {
    fn ring() {}

    #[test]
    fn rings() {
        ring();
    }
}
