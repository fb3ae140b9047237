use chrono::Utc;

#[test]
fn dates() {
    let expected = format!("receipt-{}", Utc::now().format("%F"));
    assert_eq!(shop::receipt().name, expected); // expect: clock-read-twice
    let before = Utc::now();
    assert!(shop::receipt().at >= before); // quiet: a bracket
}
