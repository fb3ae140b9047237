#![no_main]

use flakeratchet::source;

libfuzzer_sys::fuzz_target!(|input: &[u8]| stress::read(&source::decode(input)));

/// The readers are private to the library, so they are compiled again here.
#[path = "../../src/stress"]
#[expect(dead_code, reason = "only the readers are called")]
mod stress {
    use std::path::Path;

    use flakeratchet::stress::record;

    mod reports;

    pub(crate) fn read(text: &str) {
        let paths = &mut reports::Paths::new(Path::new("/shop"), Path::new("/shop"));
        let read = [
            reports::junit::read(text, paths),
            reports::jest::read(text, paths),
            reports::own::read(text, paths),
            reports::go::read(text),
            reports::libtest::read(text),
        ];
        for mut cases in read.into_iter().flatten() {
            reports::retries::mark(&mut cases, text);
        }
    }
}
