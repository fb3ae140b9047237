#[test]
#[ignore = "flaky"] // expect: untracked-quarantine
fn a() {
    example::sync();
}

#[test]
#[ignore = "slow"] // quiet: another reason
fn b() {
    example::sync();
}
