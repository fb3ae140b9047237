#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    flakeratchet_fuzz::scan(("go.mod", "module a\n\ngo 1.25\n"), "a_test.go", "a.go", input);
});
