#[test]
fn loads_the_stock() {
    std::thread::spawn(|| { // expect: unjoined-task
        assert_eq!(example::load().len(), 2);
    });
}
