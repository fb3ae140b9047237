//! Answers that are worked out once for all threads.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use rustc_hash::FxBuildHasher;

const BRANCH_BITS: u32 = 2;
const BRANCHES: usize = 1 << BRANCH_BITS;

/// A hash trie that only grows. So reading takes no lock, and an answer lives as long as the cache.
pub(super) struct Cache<T>(OnceLock<Box<Entry<T>>>);

struct Entry<T> {
    key: Box<str>,
    value: OnceLock<T>,
    below: [Cache<T>; BRANCHES],
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Cache<T> {
    /// `compute` may ask for other keys, but not for its own.
    pub(super) fn get(&self, key: &str, compute: impl FnOnce() -> T) -> &T {
        let vacant = || {
            Box::new(Entry { key: key.into(), value: OnceLock::new(), below: Default::default() })
        };
        let mut hash = FxBuildHasher.hash_one(key);
        let mut entry = self.0.get_or_init(vacant);
        while *entry.key != *key {
            entry = entry.below[hash as usize % BRANCHES].0.get_or_init(vacant);
            hash = hash.rotate_right(BRANCH_BITS);
        }
        entry.value.get_or_init(compute)
    }
}
