use std::collections::BTreeMap;

#[test]
fn lists_the_stock() {
    let stock = BTreeMap::from([("bolt", 4), ("nut", 9)]);
    let names: Vec<_> = stock.keys().copied().collect();
    assert_eq!(names, vec!["bolt", "nut"]); // quiet: an ordered map
}

#[test]
fn under_a_feature() {
    let stock = std::collections::HashMap::from([("oats", 1), ("rice", 2)]);
    if cfg!(feature = "ordered") {
        assert_eq!(stock.into_keys().collect::<Vec<_>>(), ["oats", "rice"]); // quiet: the feature may order it
    }
}
