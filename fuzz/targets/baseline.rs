#![no_main]

use flakeratchet::ratchet::Baseline;
use flakeratchet::source::decode;

// What is read must survive being written and read again.
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match Baseline::parse_larger_side("b.toml", &decode(input)) {
        Ok(read) => assert_eq!(Baseline::parse("b.toml", &read.to_string()).ok(), Some(read)),
        Err(invalid) => flakeratchet_fuzz::show(invalid),
    }
});
