use rusty_fork::rusty_fork_test;

rusty_fork_test! {
    #[test]
    fn works_in_the_attic() {
        std::env::set_current_dir("attic").unwrap(); // quiet: each test has its own process
    }

    #[test]
    fn works_in_the_cellar() {
        std::env::set_current_dir("cellar").unwrap();
    }
}
