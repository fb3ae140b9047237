#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let manifest = ("package.json", r#"{"scripts": {"test": "vitest"}}"#);
    flakeratchet_fuzz::scan(manifest, "a.test.ts", "a.ts", input);
});
