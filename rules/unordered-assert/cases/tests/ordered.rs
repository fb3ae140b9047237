use std::collections::BTreeMap;

#[test]
fn lists_the_stock() {
    let stock = BTreeMap::from([("bolt", 4), ("nut", 9)]);
    let names: Vec<_> = stock.keys().copied().collect();
    assert_eq!(names, vec!["bolt", "nut"]); // quiet: an ordered map
}
