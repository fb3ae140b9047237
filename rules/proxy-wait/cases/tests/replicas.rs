#[test]
fn reaches_the_other_replica() {
    let east = acme::replica();
    let west = acme::replica();
    let view = east.view();
    acme::wait_until(|| east.len() == 1); // expect: proxy-wait
    assert_eq!(west.len(), 1);
    acme::wait_until(|| east.len() == 2); // quiet: the view is made from it
    assert_eq!(view.len(), 2);
}
