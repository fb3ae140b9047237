use std::collections::HashMap;

#[test]
fn lists_the_stock() {
    let stock = HashMap::from([("bolt", 4), ("nut", 9)]);
    let names: Vec<_> = stock.keys().copied().collect();
    assert_eq!(names, vec!["bolt", "nut"]); // expect: unordered-assert
}
