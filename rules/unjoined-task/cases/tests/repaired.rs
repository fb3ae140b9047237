#[test]
fn loads_the_stock() {
    let loader = std::thread::spawn(|| { // quiet: joined
        assert_eq!(example::load().len(), 2);
    });
    loader.join().unwrap();
}
