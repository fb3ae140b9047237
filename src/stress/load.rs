//! Competes with the runs for the processor.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

/// With one, the scheduler still wakes a sleeping test almost on time.
const THREADS_PER_CORE: usize = 4;

/// Does the work while every core is kept busy. Being threads, the rivals cannot outlive us.
pub fn under_load<T>(work: impl FnOnce() -> T) -> T {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let done = AtomicBool::new(false);
    thread::scope(|scope| {
        let _finish = SetOnDrop(&done);
        for _ in 0..cores * THREADS_PER_CORE {
            scope.spawn(|| {
                while !done.load(Ordering::Relaxed) {
                    std::hint::black_box(());
                }
            });
        }
        work()
    })
}

/// Stops the threads after a panic too, when the scope would otherwise wait for ever.
struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}
