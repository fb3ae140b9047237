use example::Store;

#[test]
fn keeps_a_value() {
    for compacted in [true, false] {
        let mut store = Store::with("a", 1);
        if compacted {
            store.compact();
        }
        assert_eq!(store.get("a"), 1);
    }
}

#[test]
fn has_a_unique_name() {
    let name = format!("store-{}", rand::random::<u64>()); // quiet: a unique name
    assert!(Store::open(&name).is_ok());
}
