#[flaky_test::flaky_test] // expect: retry-mask
fn retried() {}

#[test]
fn works() {
    example::retry(3); // quiet: a function of the product
}
