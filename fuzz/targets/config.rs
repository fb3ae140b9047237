#![no_main]

use flakeratchet::config::Config;
use flakeratchet::source::decode;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    Config::parse(&decode(input)).map_or_else(flakeratchet_fuzz::show, drop);
});
