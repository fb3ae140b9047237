use cases::daemon::{self, Options};

#[test]
fn gives_product_code_a_port() {
    daemon::start(Options { port: 4310 }); // expect: hardcoded-port
    daemon::start(Options { port: 0 }); // quiet: port 0
    daemon::launch("4311"); // expect: hardcoded-port
}

#[test]
fn serves_in_memory() {
    daemon::serve("127.0.0.1:4312"); // quiet: nothing binds
}
