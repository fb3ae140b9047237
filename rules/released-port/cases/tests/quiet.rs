use std::net::TcpListener;

use example::Server;

#[test]
fn starts() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap(); // quiet: handed over while open
    let address = listener.local_addr().unwrap();
    assert_eq!(Server::start(listener).address(), address);
}
