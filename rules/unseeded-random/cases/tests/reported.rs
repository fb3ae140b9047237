use example::Store;

#[test]
fn keeps_a_value() {
    let mut store = Store::with("a", 1);
    let compacted: bool = rand::random(); // expect: unseeded-random
    if compacted {
        store.compact();
    }
    assert_eq!(store.get("a"), 1);
}
