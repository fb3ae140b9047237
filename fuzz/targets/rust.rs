#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let manifest = ("Cargo.toml", "[package]\nname = \"a\"");
    flakeratchet_fuzz::scan(manifest, "tests/a.rs", "src/lib.rs", input);
});
