pub mod pool;
pub mod rooms;

use std::sync::atomic::AtomicUsize;

pub static CHARGES: AtomicUsize = AtomicUsize::new(0);

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering::SeqCst;

    use super::CHARGES;

    #[test]
    fn charges_once() {
        CHARGES.fetch_add(1, SeqCst);
        assert_eq!(CHARGES.load(SeqCst), 1); // expect: global-state-assert
    }

    #[test]
    fn charges_again() {
        let before = CHARGES.load(SeqCst);
        CHARGES.fetch_add(1, SeqCst);
        assert!(CHARGES.load(SeqCst) > before); // quiet: compares with an earlier reading
    }
}
